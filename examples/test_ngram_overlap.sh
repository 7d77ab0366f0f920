#!/usr/bin/env bash
# Takes the program.
set -euo pipefail
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT

# Tokens below 256, in little-endian order.
tokens() {
    printf '%b' "$(printf '\\x%02x\\x00' "$@")"
}

tokens {1..20} 0 {101..113} >"$folder/benchmark"
# Document 0 has only 12 in a row, and document 2 ends in the middle of a 13-gram.
tokens {1..12} 99 0 7 7 {3..16} 0 {101..106} 0 {107..113} 0 {101..113} >"$folder/corpus"
"$1" "$folder/benchmark" "$folder/corpus" | diff - <(
    echo "document 1: token 2 is the benchmark's token 2"
    echo "document 4: token 0 is the benchmark's token 21"
)
