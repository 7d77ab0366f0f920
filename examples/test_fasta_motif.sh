#!/usr/bin/env bash
# However a genome is laid out, it gives the same positions. Takes the program.
set -euo pipefail
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# The end of the first record and the start of the second would make a match.
printf '>one a description\nGGATGTTCATCCAGGATGGATGAGG\n>empty\n>two\nATGNCATCC\n' >"$work/clean"
printf '%s\t%s\t%s\n' one 1 + one 14 + one 18 + one 8 - two 5 - >"$work/wanted"
sed '/^>/!s/.../&\n/g' "$work/clean" >"$work/short-lines"
sed 's/$/\r/' "$work/short-lines" >"$work/crlf"
tr ACG acg <"$work/clean" | head -c -1 >"$work/lower-case"
for layout in clean short-lines crlf lower-case; do
    "$1" GGATG "$work/$layout" | diff "$work/wanted" -
done
"$1" ggatg <"$work/crlf" | diff "$work/wanted" -
"$1" 'GGTT{G}' "$work/clean" 1 | diff "$work/wanted" -
"$1" '{GGT}TG' "$work/clean" 1 | diff /dev/null -
"$1" RGNTG "$work/clean" | diff "$work/wanted" -
"$1" GGATG </dev/null | diff /dev/null -

refused() {
    local said status=0
    said=$("${@:2}" 2>&1 <<<ACGT) || status=$?
    [[ $status == 2 && $said == *"$1"* ]] || { echo "${*:2}: exit $status: $said" && false; }
}
refused 'not FASTA' "$1" ACGT
refused 'offset 3' "$1" ACGX "$work/clean"
refused MISMATCHES "$1" ACGT "$work/clean" few
refused 'cannot open' "$1" ACGT "$work/missing"
refused 'cannot read' "$1" ACGT "$work"
