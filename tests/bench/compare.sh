#!/bin/bash
# Times compare and report at two sizes. Fails if the smaller takes a second, or the larger more
# than twice what linear growth allows.
set -euo pipefail

topdown=$(realpath "${TOPDOWN:-build/topdown}")
maker=$PWD/tests/data/make-run.awk
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

# A saved run with its counts, as a measuring run writes it.
make_run() {
    awk "${@:2}" -f "$maker" | "$topdown" report --output /dev/null --json "$1" -
}

# The best of three, in milliseconds.
best_time() {
    local start
    for _ in 1 2 3; do
        start=$(date +%s%N)
        "$topdown" "$@" >/dev/null || exit
        echo $((($(date +%s%N) - start) / 1000000))
    done | sort -n | head -1
}

time_compare() {
    make_run base.json -v regions="$1"
    make_run new.json -v regions="$1" -v stalls=900
    best_time compare base.json new.json
}

time_merge() {
    local run names=()
    make_run rank.json -v regions=10
    run=$(<rank.json)
    for ((rank = 0; rank < $1; rank++)); do
        echo "$run" >"$rank.json"
        names+=("$rank.json")
    done
    best_time report "${names[@]}"
}

# judge TITLE SIZE MILLISECONDS MILLISECONDS_AT_TEN_TIMES
judge() {
    printf '%-34s %6d: %5d ms  %6d: %5d ms\n' "$1" "$2" "$3" $((10 * $2)) "$4"
    (($3 < 1000 && $4 > 0 && $4 < 20 * $3))
}

judge 'compare two runs, regions in each' 10000 "$(time_compare 10000)" "$(time_compare 100000)"
judge 'merge files of ten regions' 1000 "$(time_merge 1000)" "$(time_merge 10000)"
