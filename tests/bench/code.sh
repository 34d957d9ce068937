#!/bin/bash
# The instructions that --per-function and --sharing add to a program, from its start to the report,
# beside perf's at the same rate; and our peak memory for a short and a long run. All emulated.
set -euo pipefail
BUILD=$(readlink -f "${BUILD:-build}")
export BUILD
programs=$BUILD/tests/programs

if (($# == 0)); then
    tests/vm/run --timeout 1200 -- bash "$0" functions
    exec tests/vm/run --timeout 1200 --pebs on -- bash "$0" sharing
fi
cd "$(mktemp -d)"
# Keeps the kernel from lowering the rate between our run and the peer's.
echo 0 >/proc/sys/kernel/perf_cpu_time_max_percent

# The first run fills the guest's file cache.
cost() {
    bash -c "$1" >/dev/null 2>&1
    "$programs/functions_cost" bash -c "$1" 2>/dev/null
}

# Usage: row FEATURE SIZE PROGRAM OPTIONS PEER RECORD REPORT
row() {
    local alone ours theirs

    alone=$(cost "$3")
    ours=$(cost "$BUILD/topdown $4 -- $3")
    theirs=$(cost "$6 -F 1000 -N -o perf.data -- $3 && $7 -i perf.data --stdio")
    printf '%s\t%s\t%d\t%s\t%d\tinstructions added\n' "$1" "$2" $((ours - alone)) "$5" $((theirs - alone))
}

peak() {
    command time -f %M -o peak "$BUILD/topdown" --per-function --scope user --output /dev/null -- \
        "$programs/functions" "$1"
    cat peak
}

if [[ $1 == functions ]]; then
    work="$programs/sharing 3000000 padded"
    row '--per-function, user code' '6 M calls' "$work" '--per-function --scope user' \
        'perf record -g + report' 'perf record -g -e cycles:u' 'perf report'
    row '--per-function, with the kernel' '6 M calls' "$work" --per-function \
        'perf record -g + report' 'perf record -g -e cycles' 'perf report'
    printf -- '--per-function memory\t10 times the samples\t%d\tthe shorter run\t%d\tKiB\n' \
        "$(peak 2000)" "$(peak 200)"
else
    row --sharing '2 M rounds' "$programs/sharing 1000000" --sharing \
        'perf c2c record + report' 'perf c2c record -u --' 'perf c2c report'
fi
