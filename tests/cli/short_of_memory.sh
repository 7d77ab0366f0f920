#!/usr/bin/env bash
# Under any cap on its memory, the program on `host` answers rightly or says that it ran out.
# Usage: short_of_memory.sh PROGRAM
set -u
status=0
seen=
for mib in 30 50 70 90 110 140 180 250 400 600; do
    found=$( (ulimit -v $((mib << 10)) && exec "$1" find -c "Under any" "$0") 2>&1; echo "exit $?")
    checked=$( (ulimit -v $((mib << 10)) && exec "$1" check --device 0) 2>&1; echo "exit $?")
    if [[ $found != $'2\nexit 0' && $found != *@(memory|Memory|room)*'exit 2' ]] ||
        [[ $checked != *'exit 0' && $checked != *skipped*'exit 3' ]]; then
        printf 'FAILED at %d MiB:\n%s\n%s\n' "$mib" "$found" "$checked"
        status=1
    fi
    seen+=$found
done
[[ $seen == *'exit 2'* ]] || { echo "FAILED: no cap was low enough" && status=1; }
exit $status
