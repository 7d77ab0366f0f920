#!/usr/bin/env bash
# Tests `cprim find` with -f, --motif and --npy. Usage: lists.sh PROGRAM
source "$(dirname "$0")/common.sh"
real_text=$(realpath "$0")

goals() {
    printf abcdxb >text
    printf 'ab\nabcd\n\nb\nab\nzz' >list
    expect 0 '0:2 5:4' --no-overlap -f list text
    expect 0 '0:1 0:2 0:5 1:4 5:4' -f list text
    expect 0 0:1 --first -f list text
    expect 0 0:2 --first --no-overlap -f list text
    expect 0 5:4 --last --file list text
    expect 0 '1:0 2:1 4:1 5:0 6:0' --per-key --no-overlap -f list text
    expect 0 '1:1 2:1 4:2 5:1 6:0' --per-key --overlapping -f - text <list
    printf 'abcd\nbc\n' | expect 0 '1:1 2:1' --per-key -f - text
    printf ABCD | expect 0 4 -c -i -f list
    echo aa | expect 0 '0:1 1:1' -f - <(printf aaa) # a key's matches do not depend on the others
    printf '\nb\n' | expect 0 '1:2 5:2' -f - text
    printf '61 62\n0x78\n' | expect 0 '0:1 4:2' --hex -f - text
    # The longer key would join the files.
    printf ab >first
    printf cdb >second
    expect 0 'first:0:1 second:2:4' --no-overlap -f list first second
    printf 'ab\nb\n' | expect 0 'first:1:1 first:2:1 second:1:0 second:2:1' --per-key -f - first second
}

like_grep() {
    grep -o '[a-z]\{2,\}' "$real_text" | sort -u >list
    local -r offsets=$(grep -F -b -o -f list "$real_text" |
        awk -F: 'NR == FNR { line[$0] = NR; next } { print $1 ":" line[$2] }' list - | paste -sd ' ')
    expect 0 "$offsets" --no-overlap -f list "$real_text"
    CPRIM_PIECE_BYTES=512 expect 0 "$offsets" --no-overlap -f list "$real_text"
}

# Each start has 20 matches, which is more than one call can list.
dense_matches() {
    yes $'a\naa' | head -20 >list
    head -c 300 /dev/zero | tr '\0' a >text
    CPRIM_PIECE_BYTES=128 expect 0 "$(printf '%d:300 %d:299\n' {1..20} | paste -sd ' ')" \
        --per-key -f list text
    printf '?\na?\n??\n' >motifs
    CPRIM_PIECE_BYTES=128 expect 0 '1:300 2:299 3:299' --motif --per-key -f motifs text
    CPRIM_PIECE_BYTES=128 expect 0 '1:0 2:150 3:0' --motif --no-overlap --per-key -f motifs text
}

counts_by_mismatches() {
    printf 'abc\nxyz\n{a}bd\n' >motifs
    printf 'abc abd axx abc' >text
    expect 0 '1:4:2:1:1 2:2:0:0:2 3:4:1:2:1' --motif --mismatches 2 --per-key -f motifs text
    expect 0 '1:2 2:0 3:1' --motif --mismatches 0 --per-key -f motifs text
}

saved_lists() {
    printf 'one two' >text
    local list
    for list in 'two\r\none\r\n' '\xef\xbb\xbftwo\n\xef\xbb\xbfone' 'two\rone\r' 'two\rone\n' \
        'two\r\r\none' 'two\r\none\n\r\n\n'; do
        printf "$list" | expect 0 '0:2 4:1' -f - text
    done
    printf 'two\n \none\n' | says='line 2 of (standard input) has only spaces' expect 0 '0:3 4:1' -f - text
    printf 'one\ntwo \n' | says='line 2 of (standard input) ends with a space' expect 0 0:1 -f - text
    printf 'one\n two\n' | says='line 2 of (standard input) starts with a space' expect 0 '0:1 3:2' -f - text
    printf 'a\rb\none\n' | says='line 1 of (standard input) has a CR inside' expect 0 0:2 -f - text
    printf '\xff\xfet\0w\0o\0\r\0\n\0' | expect 0 4:1 -f - text
    printf 't\0w\0o\0' | says='UTF-16 needs its byte order mark' expect 1 '' -f - text
    printf 'PK\3\4two' | says='is a zip archive' expect 2 '' -f - text
    refused 'has no keys' -f /dev/null text
    refused 'missing: No such file' -f missing text
    head -c $((1 << 20 | 1)) /dev/zero >long
    refused 'line 1 of long has more than 1 MiB' -f long text
    truncate -s 3G long
    refused 'more than 2048 MiB' -f long text
}

numbers() {
    printf '\1\0\2\0\3\0\1\0\2\1' >tokens
    printf '1,2\r\n[2, 3]\r\n\r\n(1, 258)\r\n3\t1\r\n' >list
    expect 0 '0:1 1:2 2:5 3:4' --type u16 -f list tokens
    CPRIM_PIECE_BYTES=8 expect 0 '0:1 2:5' --type u16 --no-overlap -f list < <(cat tokens)
    printf '1;2;\n;;\n2,3,,\n' | expect 0 '0:1 1:3' --type u16 -f - tokens
    printf '1,2\r\r2,3\r\n3,1\n' | expect 0 '0:1 1:3 2:4' --type u16 -f - tokens
    printf '# from savetxt\n1.000000000000000000e+00 2.000000000000000000e+00\n2.0,3.0,\n' >saved
    printf '"3","1",""\n"[1, 258]"\n' >>saved
    expect 0 '0:2 1:3 2:4 3:5' --type u16 -f saved tokens
    printf '"1,002",3\n' | says='has ""1"' expect 2 '' --type u16 -f - tokens
    printf '#N/A,2\n1,2\n' | says='has "#N/A"' expect 2 '' --type u16 -f - tokens
    printf '1,0;2\n' | says='has "0;2"' expect 2 '' --type u16 -f - tokens
    refused 'line 4 of list has "258"; for u8' --type u8 -f list tokens
    refused '-f is for bytes and integers' --type f32 -f list tokens
}

motifs() {
    printf 'cat cot c.t Cut coat' >text
    expect 0 '0 4 8' --motif 'c?t' text
    expect 0 '0 4 12' --motif -i 'c[a-z]t' text
    expect 0 '0 4 8' --motif --mismatches 1 '{c}a{t}' text
    CPRIM_PIECE_BYTES=8 expect 0 '4 16' --motif --hex '63 6f ?? ??' text
    expect 0 '4 16' --motif --hex '0x63,0X6f:\x??{\x??}' text
    printf '0x63, 0x2?\n{43}75\n' | expect 0 '8:1 12:2' --motif --hex -f - text
    refused '"6"; with --hex' --motif --hex '6 3' text
    printf aaaaa | expect 0 '0 2' --motif --no-overlap 'a?'
    printf aaab | expect 0 '0 1' --motif --mismatches 1 aab
    printf aaaaa | expect 0 3 --motif --last 'a?'
    printf 'c?\nco?t\n' | expect 0 '0:1 4:1 8:1 16:1 16:2' --motif -f - text
    refused 'the key is not a usable motif' --motif 'c[a' text
    refused 'has more than 1048576 motifs' --motif -f <(yes) text
    printf 'a\nb\\\n' >list
    refused 'line 2 of list is not a usable motif' --motif -f list text
}

# npy DESCR ORDER SHAPE ITEMS
npy() {
    printf "\x93NUMPY\1\0\x76\0%-117s\n$4" "{'descr': $1, 'fortran_order': $2, 'shape': $3, }"
}

arrays() {
    npy "'<u2'" False '(2, 2)' '\1\0\2\0\1\0\2\0' >shorts.npy
    npy "'|i1'" False '(3,)' '\7\1\2' >bytes.npy
    npy "'<f4'" False '()' '\0\0\xc0\x3f' >float.npy
    npy "'<i8'" False '(0, 5)' '' >empty.npy
    printf '\x93NUMPY\2\0\x3c\0\0\0%-59s\n\0\1' "{'descr': '|b1', 'fortran_order': False, 'shape': (2,)}" >v2.npy
    expect 0 'shorts.npy:0 shorts.npy:2 bytes.npy:1 shorts.npy:0 shorts.npy:2' \
        --npy 1,2 shorts.npy bytes.npy empty.npy shorts.npy
    expect 0 0 --npy 1.5 <float.npy
    expect 0 1 --npy 1 v2.npy
    printf '2 1\n2\n' >list
    expect 0 '1:1 1:2 3:2' --npy -f list < <(cat shorts.npy)
    says='keys were read from a stream' expect 2 'bytes.npy:2:2' --npy -f - bytes.npy shorts.npy <list
    npy "'<u2'" False '(20,)' '\5\0%38s' >long.npy
    CPRIM_PIECE_BYTES=8 expect 0 0 --npy --last 5 long.npy
    refused 'shorts.npy: is a .npy file; use --npy' --type u16 1,2 shorts.npy
    says='is a .npy file; use --npy' expect 2 '' --type u16 1,2 < <(cat shorts.npy)
    expect 0 '64 66' --raw --type u16 1,2 shorts.npy
}

other_writers() {
    npy "'<u2'" True '(2,)' '\1\0\2\0' >vector
    npy "'u2'" True '(1, 2, 1)' '\1\0\2\0' >row
    npy "'<H'" False '(2,)' '\1\0\2\0' >letter
    npy "'uint16'" False '(2,)' '\1\0\2\0' >name
    npy "'=b'" False '(2,)' '\1\2' >byte
    expect 0 'vector:1 row:1 letter:1 name:1 byte:1' --npy 2 vector row letter name byte
}

bad_arrays() {
    npy "'>u2'" False '(1,)' '\0\1' >big
    npy "'<u2'" True '(2, 2)' '\1\0\2\0\3\0\4\0' >fortran
    npy "'|O'" False '(1,)' '' >object
    npy "[('a', '<u2')]" False '(1,)' '\1\0' >structured
    npy "'<c8'" False '(0,)' '' >complex
    npy "'<u2'" False '(3,)' '\1\0' >short
    npy "'<u2'" False '(0,)' '\1\0' >long
    npy "'<u2'" False '(9999999999, 9999999999)' '' >huge
    npy "'<U2'" False '(1,)' 'a\0\0\0b\0\0\0' >strings
    head -c 50 short >header
    printf 'PK\3\4....' >archive
    touch empty
    local -A causes=([big]='is big-endian' [fortran]='is in Fortran order' [object]='is an object array'
        [structured]='is a structured array' [complex]='has the dtype "<c8"' [short]='is cut short'
        [long]='holds more than one array' [huge]='has a damaged header' [header]='is cut short in its header'
        [strings]='has the dtype "<U2"'
        [archive]='is not a .npy file: it is a zip archive' [empty]='is not a .npy file' [missing]='No such file')
    says=cprim: expect 2 '' --npy 1 "${!causes[@]}"
    local file
    for file in "${!causes[@]}"; do
        grep -qF "$file: ${causes[$file]}" err || fail "--npy does not say that $file ${causes[$file]}"
    done
    says='promises 6 bytes, and 2 follow' expect 2 '' --npy 1 < <(cat short)
}

conflicts() {
    refused '--per-key needs a list' --per-key a
    refused 'given twice' -f a --key-file b
    refused '--mismatches needs --motif' --mismatches 1 a
    refused '--mismatches is "-1"' --motif --mismatches -1 a
    refused 'leave out --type' --npy --type u8 1
    refused 'leave out --type' --motif --type u16 1
    refused 'cannot hold a motif' --motif --key-file a
    refused 'leave out --hex' --fasta --hex AC
    refused 'leave out --first' --fasta --first AC
    refused 'leave out --no-overlap' --fasta --no-overlap AC
    refused 'leave out --raw' --npy --raw 1
    refused 'exclude each other' --overlapping --no-overlap a
    refused 'both the key and the input' -f -
}

run_groups goals like_grep dense_matches counts_by_mismatches saved_lists numbers motifs arrays other_writers \
    bad_arrays conflicts
