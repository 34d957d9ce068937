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
    ours=$(cost "$BUILD/topdown $4 --output report -- $3")
    grep -qE 'count_(apart|together)' report || { cat report >&2 && exit 1; }
    theirs=$(cost "$6 -F 1000 -N -o perf.data -- $3 && $7 -i perf.data --stdio")
    printf '%s\t%s\t%d\t%s\t%d\tinstructions added\n' "$1" "$2" $((ours - alone)) "$5" $((theirs - alone))
}

# Prints the samples and the peak memory of a run of so many milliseconds.
peak() {
    command time -f %M -o peak "$BUILD/topdown" --per-function --scope user --output /dev/null \
        --json run.json -- "$programs/functions" "$1" brief
    echo "$(jq '[.functions[].samples] | add' run.json) $(<peak)"
}

if [[ $1 == functions ]]; then
    work="$programs/sharing 3000000 padded"
    row '--per-function, user code' '6 M calls' "$work" '--per-function --scope user' \
        'perf record -g + report' 'perf record -g -e cycles:u' 'perf report'
    row '--per-function, with the kernel' '6 M calls' "$work" --per-function \
        'perf record -g + report' 'perf record -g -e cycles' 'perf report'
    read -r few short < <(peak 5000)
    read -r many long < <(peak 25000)
    printf -- '--per-function memory\t%d samples\t%d\tours at %d samples\t%d\tKiB\n' \
        "$many" "$long" "$few" "$short"
else
    row --sharing '2 M rounds' "$programs/sharing 1000000" --sharing \
        'perf c2c record + report' 'perf c2c record -u --' 'perf c2c report'
fi
