#!/usr/bin/env bash
# On `host`, a search on device 1 opens no other. Usage: one_device.sh PROGRAM
source "$(dirname "$0")/common.sh"
export CPRIM_HOST_DEVICES=2 CPRIM_PIECE_BYTES=64

# opens STATUS DEVICES ARGUMENT...
opens() {
    : >opened
    CPRIM_HOST_OPENED=$PWD/opened "$program" "${@:3}" >out 2>&1
    local -r got="$? $(sort -u opened | paste -sd ' ')"
    [[ $got == "$1 $2" ]] || fail "${*:3}: the status and the opened devices are '$got', not '$1 $2'"
}

commands() {
    seq 200 >text
    printf '17\n42\n' >list
    printf '>one\nGATTACA\n' >genome
    opens 0 0 find 17 text
    opens 0 1 find --device 1 --stats 17 text
    opens 0 1 find --device 1 -f list text
    opens 0 1 find --device 1 --fasta TAC genome
    opens 2 1 find --device 1 --hex x text
    opens 0 1 grep --device 1 17 text
    opens 0 1 grep --device 1 -f list text
    opens 1 1 grep --device 1 -m 0 17 text
    opens 2 '' grep --device 2 17 text
}

run_groups commands
