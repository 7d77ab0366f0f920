#!/usr/bin/env bash
# Tests `cprim grep` against GNU grep. Usage: grep.sh PROGRAM [ROUNDS]
source "$(dirname "$0")/common.sh"
command=grep
sources=$(realpath "$(dirname "$0")/../..")
seed=${CPRIM_TEST_SEED:-42}
rounds=${2:-$((${CPRIM_TEST_EFFORT:-2} > 1 ? 200 : 40))}

# like_grep ARGUMENT...: the same bytes and status. Standard input is a pipe from the file `input`.
like_grep() {
    local wanted got
    grep -F -a "$@" >"$scratch/wanted" 2>/dev/null < <(cat "${input-/dev/null}")
    wanted=$?
    "$program" grep "$@" >"$scratch/got" 2>"$scratch/err" < <(cat "${input-/dev/null}")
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
    head -c 6000 "$sources/include/cprim.h" >header.h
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
    local arguments=() flag count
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
    done
    pick 256 1000 4194304
    input=header.h CPRIM_PIECE_BYTES=$picked like_grep "${arguments[@]}"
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

long_names() {
    make_tree
    like_grep --regexp=THE --ignore-case --word-regexp --line-number --byte-offset --only-matching \
        --with-filename --max-count=3 --fixed-strings --text license
    head -1 license >list
    like_grep --file=list --line-regexp --invert-match --count --no-filename --recursive
    like_grep --files-with-matches the license empty
    like_grep --files-without-match the license empty
    expect 0 '' --quiet --silent --no-messages the missing license
}

# GNU grep takes the entries of so large a folder in another order.
many_files() {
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

messages() {
    printf 'one\n\ntwo\nthree\n' >text
    printf '\xef\xbb\xbfone\r\n\r\ntwo\r\n' >list
    expect 0 'one two' -f list text
    iconv -t UTF-16 text >wide
    refused 'the list wide is UTF-16' -f wide text
    says='wide is UTF-16' expect 1 '' one wide
    expect 2 '' -s one missing wide
    refused '.: is a folder; add -r' one .
    local flag
    for flag in -E -A -z -R --color --include=x --count=1; do
        refused "no option $flag;" -n "$flag" one text
    done
    refused 'no option -P;' --count -Pn one text
    refused '-m is "x"' -m x one
    refused '-e needs a value' -e
    refused 'needs a key' -n
    refused 'device is 999' --device 999 one
    refused 'both the list and the input' -f -
    "$program" grep --help | grep -q -e --max-count || fail 'no help'
}

run_groups even_rounds odd_rounds corners long_names many_files streams messages
