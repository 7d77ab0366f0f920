#!/usr/bin/env bash
# Tests `cprim grep` against GNU grep. Usage: grep.sh PROGRAM [ROUNDS]
source "$(dirname "$0")/common.sh"
command=grep
sources=$(realpath "$(dirname "$0")/../..")
rounds=${2:-$((effort > 1 ? 200 : 40))}
needs gzip iconv

# fed COMMAND...: standard input is a pipe from the file `input`, if that is set.
fed() {
    if [[ -n ${input-} ]]; then
        "$@" < <(cat "$input")
    else
        "$@" </dev/null
    fi
}

# like_grep ARGUMENT...: the same bytes and status. `own` is an option that only cprim gets.
like_grep() {
    local wanted got
    fed grep -F -a "$@" >"$scratch/wanted" 2>/dev/null
    wanted=$?
    fed "$program" grep ${own-} "$@" >"$scratch/got" 2>"$scratch/err"
    got=$?
    if [[ $got != "$wanted" ]] || ! cmp -s "$scratch/wanted" "$scratch/got"; then
        fail "seed $seed, pieces of ${CPRIM_PIECE_BYTES-4 MiB}: grep ${*@Q} exits $got, not $wanted, or differs:
$(diff -a "$scratch/wanted" "$scratch/got" | head -6 | cut -c -200; head -3 "$scratch/err")"
    fi
}

make_tree() {
    scratch=$PWD
    mkdir -p tree/folder/deeper tree/hollow
    cd tree || return
    cp "$sources/LICENSE" license
    head -c 6000 "$sources/include/cprim/core.h" >header.h
    sed 's/$/\r/' "$sources/LICENSE" >'folder/with crlf'
    head -c 3000 "$sources/README.md" | tr '\n' ' ' >folder/deeper/one-line
    printf 'a\n\nthe\nThe\n\0the\xff\n -a-a-a a-b\naaaaaaa\nthe_end the' >folder/odd
    touch empty
    ln -s ../license folder/link
    mkfifo folder/pipe
}

# Sets `picked` to one of the arguments.
pick() {
    picked=${*:RANDOM % $# + 1:1}
}

# Sets `picked` to a word, a part or the whole of a line, or one of the keys that are hard to get right.
pick_key() {
    local -r line=${lines[RANDOM % ${#lines[@]}]}
    local words
    read -ra words <<<"$line"
    pick "$line" "${line:RANDOM % ${#line}:RANDOM % 12 + 1}" "${line:RANDOM % ${#line}:2}" \
        "${words[RANDOM % ${#words[@]}]}" "${words[0]^^}" the a aa -a ' ' absent '' $'The\nof'
}

random_round() {
    local arguments=() input=header.h flag count
    for flag in i:4 v:4 w:3 x:6 n:3 b:3 o:3 c:5 l:12 L:12 q:20 s:5 H:6 h:6 r:3 F:9 a:9; do
        ((RANDOM % ${flag#*:})) || arguments+=("-${flag%:*}")
    done
    ((RANDOM % 4)) || { pick 0 1 1 2 5 30 && arguments+=(-m "$picked"); }
    for ((count = RANDOM % 2 ? 1 : RANDOM % 5 + 1; count > 0; count--)); do
        pick_key
        arguments+=(-e "$picked")
    done
    if ((RANDOM % 4 == 0)); then
        for ((count = RANDOM % 40; count > 0; count--)); do
            pick_key
            [[ $picked != *[![:blank:]]* ]] || printf '%s\n' "$picked"
        done >"$scratch/list"
        arguments+=(-f "$scratch/list")
    fi
    for ((count = RANDOM % 4; count > 0; count--)); do
        pick license header.h header.h folder/odd folder/odd folder/link folder/ . empty missing
        arguments+=("$picked")
        input=
    done
    # To grep -x, the CRs in one of the folder's files count.
    [[ ${arguments[*]} != *-x*-r* ]] || local -r own=--raw
    pick 256 1000 65536
    CPRIM_PIECE_BYTES=$picked like_grep "${arguments[@]}"
}

random_flags() {
    local lines round
    make_tree
    mapfile -t lines < <(grep -h '[^ ]' license header.h)
    RANDOM=$((seed + $1))
    for ((round = $1; round < rounds; round += 2)); do
        random_round
    done
}

even_rounds() {
    random_flags 0
}

odd_rounds() {
    random_flags 1
}

corners() {
    make_tree
    local -x CPRIM_PIECE_BYTES=8
    like_grep -nbow -e -a -e a -e -b folder/odd
    like_grep -bow -e -a folder/odd
    like_grep -nxwo the folder/odd
    like_grep -nw '' folder/odd
    like_grep -bo aa folder/odd
    like_grep -vc a folder/odd
    like_grep -c -f /dev/null folder/odd
    like_grep -vx -f /dev/null folder/odd
    like_grep -v -f /dev/null folder/odd /dev/null
    mkdir -m 0 shut
    like_grep -c the shut hollow
    rmdir shut
    like_grep -L -l the folder/odd empty
    input=folder/odd like_grep -c the - folder - missing
}

# Keys that are prefixes of each other, in random text whose words cross the pieces' ends.
nested_keys() {
    local round size picked flags
    scratch=$PWD
    RANDOM=$seed
    for ((round = 0; round < rounds / 20; round++)); do
        for ((size = 0; size < 300; size++)); do
            pick a a a aa A b ' ' ' ' - - $'\n'
            printf %s "$picked"
        done >text
        printf aa >short
        printf '%s\n' a aa aaa Aaaa 'a a' 'a a a' a- a-- a-a 'aa b' >words
        printf '%s\n' - -a -aa '-a a' ' a' >others
        local -x CPRIM_PIECE_BYTES=$((24 + round * 40))
        for flags in -nbow -bowi -nw -vcw -nx; do
            like_grep "$flags" -f words short text short
        done
        like_grep -bow -f words -f others text
        like_grep -nw -f words -f others text
    done
    # A piece starts inside the word "aa", where "a a" would hide the "a a a" that follows.
    printf '       aa a a a b      \n' >text
    CPRIM_PIECE_BYTES=8 like_grep -bow -e a -e 'a a' -e 'a a a' text
    printf '\xef\xbb\xbfaa\r\naaaa\nb\xbfa\n\xbfa\nAAA\na\rb' >text
    expect 0 $'1:aa 4:\xbfa 5:AAA' -noix -e a -e aa -e aaa -e $'\xbfa' text
}

long_names() {
    make_tree
    like_grep --regexp=THE --ignore-case --word-regexp --line-number --byte-offset --only-matching \
        --with-filename --max-count=3 --fixed-strings --text license
    head -1 license >list
    own=--raw like_grep --file=list --line-regexp --invert-match --count --no-filename --recursive
    like_grep --files-with-matches the license empty
    like_grep --files-without-match the license empty
    expect 0 '' --quiet --silent --no-messages the missing license
}

# GNU grep takes the entries of so large a folder in another order.
many_files() {
    unset CPRIM_PIECE_BYTES
    scratch=$PWD
    mkdir tree
    (cd tree && seq 10100 | split -l 1 -a 5 -d)
    like_grep -r 77 tree//
}

streams() {
    printf 'a1\nb\na2\na3\n' >text
    { expect 0 a1 -m 1 a && expect 0 '2:a2 3:a3' -n a; } <text
    # The writer stays open, and the line is shorter than the longest key.
    mkfifo pipe unopened
    exec 3<>pipe
    echo a >&3
    expect 0 a -m 1 -e a -e 'a longer key' pipe
    exec 3>&-
    expect 0 '' -q a text unopened
    "$program" grep a text >/dev/full 2>err
    [[ $?$(<err) == '2cprim: cannot write the output: No space'* ]] || fail "a full disk gave '$(<err)'"
    "$program" grep a text >>text 2>err
    [[ $?$(<err) == 2*'also the output'* ]] || fail "its own output gave '$(<err)'"
}

# What is no part of a key in a list is no part of a line.
whole_lines() {
    printf '\xef\xbb\xbfone\r\n\r\none\rx\ntwo\r\r\r\r\r\r\r\r\r\r\n \nx\r' >text
    printf 'one\n\ntwo\n' >list
    CPRIM_PIECE_BYTES=8 expect 0 '1:3:one 4:16:two' -nbox -f list text
    expect 0 $'3:one\rx 5:  6:x\r' -nvx -f list text
    expect 0 1 -cx $'x\r' text
    expect 1 0 --raw -cx -f list text
    printf 'two\rthree\rone\r' | expect 0 2:three -nvx -f list
}

# Each file takes many batches, and a later one may be done first.
packed_files() {
    mkdir logs
    seq 30000 | gzip >logs/long.gz
    echo 29999 | iconv -t UTF-16 >logs/wide
    echo 29999 | gzip | head -c -1 >cut
    expect 0 '29999 29999' -rh 29999 logs
    expect 1 '' --raw -r 29999 logs
    local -x CPRIM_PIECE_BYTES=16384
    "$program" grep -hb -e 29999 -e 12345 logs/long.gz missing cut logs/long.gz logs/wide >out 2>&1
    local -r status=$? long=$'62958:12345\n168882:29999'
    [[ $status$(<out) == "2$long"$'\ncprim: missing: '*$'\n0:29999\ncprim: cut: '*$'\n'"$long"$'\n0:29999' ]] ||
        fail "the order is '$(<out)'"
    expect 0 '' -q 29999 logs/long.gz missing cut
    # The writer stays open.
    mkfifo pipe
    exec 3<>pipe
    echo a | gzip >&3
    [[ $(timeout 120 "$program" grep -m 1 a pipe) == a ]] || fail 'a packed line waits for more'
    exec 3>&-
}

# It does not stay in memory.
long_line() {
    local -x CPRIM_PIECE_BYTES=1048576
    { echo first && seq -s ' ' 2500000 && echo last; } >text
    TMPDIR=$PWD run -e ' 2500000' -e st text && cmp -s out text || fail "a long line gives '$(<err)'"
    [[ $(echo *) == 'err out text' ]] || fail "a long line leaves $(echo *)"
    TMPDIR=missing says='cannot keep a long line' expect 2 first st text
}

long_path() {
    local -r name=$(printf '%0200d' 0)
    local depth
    scratch=$PWD
    (for ((depth = 0; depth < 45; depth++)); do mkdir "$name" && cd "$name" || exit; done && echo a >file)
    like_grep -r a "$name"
}

messages() {
    printf 'one\n\ntwo\nthree\n' >text
    printf '\xef\xbb\xbfone\r\n\r\ntwo\r\n' >list
    expect 0 'one two' -f list text
    expect 2 '' -s one missing
    printf 'PK\3\4' >archive
    says='archive is a zip archive' expect 1 '' one archive
    printf 'one\rtwo\r' | says='has CRs and no LF, so it is one line' expect 0 1 -c o
    refused '.: is a folder; add -r' one .
    local flag
    for flag in -E -z -R -3 --color --include=x; do
        refused "option $flag is not supported" -n "$flag" one text
    done
    refused 'option -A is not supported' -A1 one text
    refused 'option -P is not supported' --count -Pn one text
    refused 'no option --count=1;' --count=1 one text
    refused 'no option --force; put --' --force text
    refused '-m is "x"' -m x one
    refused '-e needs a value' -e
    refused 'needs a key' -n
    refused 'device is 999' --device 999 one
    refused 'both the list and the input' -f -
    "$program" grep --help | grep -q -e --max-count || fail 'no help'
}

run_groups even_rounds odd_rounds corners nested_keys long_names many_files streams whole_lines \
    packed_files long_line long_path messages
