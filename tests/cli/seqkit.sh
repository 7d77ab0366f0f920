#!/usr/bin/env bash
# Compares `cprim find --fasta` with seqkit, on a real genome. Usage: seqkit.sh PROGRAM
source "$(dirname "$0")/common.sh"
genome=${CPRIM_TEST_GENOME:-/usr/share/doc/bowtie/examples/genomes/NC_008253.fna.gz}
((effort > 1)) || skip 'CPRIM_TEST_EFFORT is 1'
needs seqkit
[[ -e $genome ]] || skip 'this needs the package bowtie-examples, or a genome in CPRIM_TEST_GENOME'

# like_seqkit MISMATCHES MOTIF...: seqkit counts from 1, and takes IUPAC letters or mismatches.
like_seqkit() {
    local -r mismatches=$1
    local flags=(--degenerate)
    shift
    ((mismatches == 0)) || flags=(--max-mismatch "$mismatches")
    seqkit locate "${flags[@]}" "${@/#/--pattern=}" "$genome" | awk -F '\t' -v OFS='\t' -v most="$mismatches" '
        NR > 1 {
            differ = 0
            for (i = 1; most > 0 && i <= length($2); i++) differ += substr($2, i, 1) != substr($7, i, 1)
            print $1, $5 - 1, $6, $2, differ, $4
        }' | sort >wanted
    printf '%s\n' "$@" | CPRIM_PIECE_BYTES=$((1 << 20)) \
        "$program" find --fasta --mismatches "$mismatches" -f - "$genome" >got || fail "--fasta $* exits $?"
    sort -c -s -k2,2n got || fail "the sites of $* are out of order"
    (($(wc -l <wanted) > 100)) || fail "seqkit finds next to nothing for $*"
    sort got | cmp -s wanted || fail "seqkit differs on $*: $(sort got | diff wanted - | head -5)"
}

with_mismatches() {
    like_seqkit 3 GCCGGATGCGGCGTGAACGC AGAGTTTGATCATGGC
}

with_iupac_letters() {
    like_seqkit 0 GTYRACNNSW BDHVKMGGATCC
}

with_a_library_of_guides() {
    local guides
    mapfile -t guides < <(zcat -f "$genome" | awk 'NR % 500 == 0 { print substr($0, 1, 19 + NR % 3) }' | sort -u)
    like_seqkit 2 "${guides[@]}"
}

run_groups with_a_library_of_guides with_mismatches with_iupac_letters
