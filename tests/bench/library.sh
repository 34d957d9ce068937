#!/bin/bash
# What regions and samples cost beside PAPI's: instructions, system calls and RDPMCs, emulated;
# and reference cycles where this machine has a PMU.
set -uo pipefail
BUILD=$(readlink -f "${BUILD:-build}")
export BUILD
cost=$BUILD/tests/programs/cost papi=$BUILD/tests/papi_cost

# Usage: row WHAT COMMAND...
row() {
    printf '%s\t%s\t%s\n' "$machine" "$1" "$("${@:2}" 2>/dev/null | tail -n 1 | grep '^[0-9]' || echo n/a)"
}

rows() {
    for kind in region samples; do
        row "$kind" "$cost" $kind
        row "$kind, metrics" env TOPDOWN_METHOD=metrics "$cost" $kind
        row "$kind, PAPI" "$papi" $kind
    done
    [[ $machine =~ ^(sapphirerapids|this)$ ]] || return 0
    row 'region, level 2' env TOPDOWN_LEVEL=2 "$cost" region
    row 'region, named at run time' "$cost" runtime
    row 'region, 10,000 names' "$cost" region 10000
    row 'region, 1,000 threads' "$cost" region 1 1000
    row 'fibre switch' "$cost" switch
}

if (($#)); then
    echo 2 >/proc/sys/kernel/perf_event_paranoid # PAPI gives up above that, even for root
    machine=$1
    rows
    exit
fi
${CC:-cc} -O2 -D_GNU_SOURCE -I. tests/bench/papi_cost.c -lpapi -lm -o "$papi" || exit
printf 'PMU\tcall\tinstructions\tsystem calls\tRDPMCs\n'
for machine in icelake sapphirerapids alderlake icelake-guest skylake zen4; do
    tests/vm/run --cpu $machine --cpus "$([[ $machine == alderlake ]] && echo 2 || echo 1)" -- bash "$0" $machine
done
if "$BUILD/topdown" doctor --source hardware >/dev/null; then
    printf 'PMU\tcall\treference cycles\n'
    machine=this CYCLES=1 rows
fi
