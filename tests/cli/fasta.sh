#!/usr/bin/env bash
# Tests `cprim find --fasta`, against seqkit on a real genome too. Usage: fasta.sh PROGRAM
source "$(dirname "$0")/common.sh"
genome=${CPRIM_TEST_GENOME:-/usr/share/doc/bowtie/examples/genomes/NC_008253.fna.gz}

# bed FIELD...: as `expect` wants it.
bed() {
    printf '%s\t%s\t%s\t%s\t%s\t%s\n' "$@" | paste -sd ' '
}

# The end of the first record and the start of the last would make a match.
clean='>one a description\nGGATGTTCATCCAGGATGGATGAAAAAAAAAAAAAAAAAAAAAAGG\n>empty\n>two\nATGNCATCC\n'

# One block of bgzip. Its size field is left 0, which only an index needs.
bgzip_block() {
    printf '\x1f\x8b\x08\x04\0\0\0\0\0\xff\x06\0BC\x02\0\0\0' && gzip -n | tail -c +11
}

layouts() {
    local -r sites=$(bed one 0 5 GGATG 0 + one 7 12 GGATG 0 - one 13 18 GGATG 0 + \
        one 17 22 GGATG 0 + two 4 9 GGATG 0 -)
    printf "$clean" >clean
    sed '/^>/!s/.../&\n/g' clean >short-lines
    { printf '\xef\xbb\xbf\n; a remark\n' && sed 's/$/ \r\n\r/' short-lines; } >crlf
    tr '\n' '\r' <short-lines >cr
    tr ACGT acgu <clean | sed 's/one /one\t/' | head -c -1 >lower-case
    { head -c 30 clean | gzip && tail -c +31 clean | gzip; } >blocks.gz
    expect 0 "$sites $sites $sites $sites $sites $sites" \
        --fasta GGATG clean short-lines crlf cr lower-case blocks.gz
    { printf '\xef\xbb\xbf' && sed 's/$/\r/; 4a; a remark, not ACGT' short-lines; } >remark
    local piece
    for piece in 8 16 24; do
        CPRIM_PIECE_BYTES=$piece expect 0 "$sites $sites $sites $sites $sites" \
            --fasta GGATG clean short-lines crlf remark blocks.gz
    done
    expect 0 "$sites" --fasta GGATG < <(cat blocks.gz)
    { bgzip_block <clean && bgzip_block </dev/null; } >bgzip.gz
    expect 0 "$sites $sites $sites" --fasta GGATG < <(cat bgzip.gz bgzip.gz blocks.gz)
    expect 1 '' --fasta GGATG </dev/null
}

motifs() {
    printf "$clean" >clean
    expect 0 "$(bed one 6 10 'tca{T}' 0 + one 12 16 'tca{T}' 1 - one 18 22 'tca{T}' 0 -)" \
        --fasta --mismatches 1 'tca{T}' < <(printf '>one\nGGGGGGTCATCTATGCGGATGA\n')
    expect 0 "$(bed x 1 5 GATC 0 + x 1 5 GATC 0 -)" --fasta GATC < <(printf '>x\nAGATCA\n')
    printf '\xef\xbb\xbfGGATG \r\n\r\n AAA\r\nCCCC\r\n' >list
    expect 0 '1:5 3:20 4:0' --fasta --per-key -f list clean
    CPRIM_PIECE_BYTES=8 expect 0 'clean:25 clean:25' --fasta -c -f list clean clean
    # More sites than one round can list, in many records.
    yes $'>read\nAAAAAAAAAA' | head -200 >reads
    printf 'N\nAN\n' >list
    CPRIM_PIECE_BYTES=512 expect 0 '1:2000 2:900' --fasta --per-key -f list reads
    refused "not a usable motif: the motif has 'X'" --fasta GGAXG clean
    says='use cprim find --fasta' expect 1 '' 'GGRT{NGG}' clean
    expect 1 '' chr clean
    refused 'the list clean is FASTA' --fasta -f clean clean
}

bad_files() {
    printf 'ACGT\n' >bare
    printf '@read\nACGT\n+\nIIII\n' >fastq
    printf '>one\nAC\n>tw' >header
    printf '>one\nAC>two\nGT\n' >joined
    printf '>one\nAC\n12 GT\n' >numbered
    printf '>one\nAC\0\0\0' >zeros
    printf "$clean" | iconv -t UTF-16 >wide
    printf "$clean" | gzip >whole.gz
    head -c -4 whole.gz >short.gz
    { cat short.gz && printf xxxx; } >damaged.gz
    { cat whole.gz && printf "$clean"; } >mixed.gz
    { cat whole.gz && head -c 1 whole.gz; } >second.gz
    printf "$clean" | bgzip_block >bgzip.gz
    mkdir folder
    local -A causes=([bare]='is not FASTA: it starts with something else' [fastq]='is not FASTA: it starts with @'
        [header]='is cut short' [joined]='has > inside line 2' [numbered]='is not FASTA: line 3 has "1"'
        [zeros]='is not FASTA: line 2 has the byte 0x00' [wide]='is not FASTA: it is UTF-16'
        [short.gz]='is cut short' [damaged.gz]='has damaged gzip data' [folder]='is a folder'
        [mixed.gz]='has something else after' [second.gz]='is cut short' [bgzip.gz]='is cut short'
        [missing]='No such file')
    says=cprim: expect 2 whole.gz:5 --fasta -c GGATG "${!causes[@]}" whole.gz
    local file
    for file in "${!causes[@]}"; do
        grep -qF "$file: ${causes[$file]}" err || fail "--fasta does not say that $file ${causes[$file]}"
    done
    { printf "$clean" && cat numbered; } >late
    CPRIM_PIECE_BYTES=8 refused 'line 8 has "1"' --fasta -c GGATG late
    { printf '>one\nAC\n>two ' && head -c 600000 /dev/zero | tr '\0' A && echo; } >long
    CPRIM_PIECE_BYTES=100000 refused 'line 3 is a header of 256 KiB or more' --fasta -c AA long
}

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

# A piece that starts so far into a line cannot see the line's start.
long_line() {
    { echo '>one' && head -c 500000 /dev/zero | tr '\0' C && echo GATTACA; } >genome
    CPRIM_PIECE_BYTES=100000 expect 0 "$(bed one 499998 500004 CCGATT 0 +)" --fasta CCGATT genome
}

with_mismatches() {
    like_seqkit 3 GCCGGATGCGGCGTGAACGC AGAGTTTGATCATGGC
}

with_iupac_letters() {
    like_seqkit 0 GTYRACNNSW BDHVKMGGATCC
}

groups=(layouts motifs bad_files long_line)
if ((${CPRIM_TEST_EFFORT:-2} == 1)); then
    echo "Not compared with seqkit: CPRIM_TEST_EFFORT is 1."
elif command -v seqkit >/dev/null && [[ -e $genome ]]; then
    groups+=(with_mismatches with_iupac_letters)
else
    echo "Not compared with seqkit: that needs the packages seqkit and bowtie-examples."
fi
run_groups "${groups[@]}"
