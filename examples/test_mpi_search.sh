#!/usr/bin/env bash
# Any number of ranks gives the same positions. Takes the program and mpirun.
set -euo pipefail
file=$(mktemp)
trap 'rm -f "$file"' EXIT
# Open MPI otherwise refuses to run as root, or with more ranks than cores.
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1
export PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
# The ranks share this machine, and need no network.
export OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader

# A match starts at every byte, so some lie across each cut between slices.
head -c 1000 /dev/zero | tr '\0' a >"$file"
for ranks in 1 2 3; do
    "$2" -n $ranks "$1" aaaaa "$file" | diff <(seq 0 995) -
done
# Slices that are shorter than the key, and one that is empty.
printf 'xabc' >"$file"
"$2" -n 3 "$1" abc "$file" | diff <(echo 1) -
