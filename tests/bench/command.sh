#!/bin/bash
# The instructions that the command adds to a program, beside perf stat's, on an emulated PMU.
set -euo pipefail
BUILD=$(readlink -f "${BUILD:-build}")
export BUILD
(($#)) || exec tests/vm/run --cpu sapphirerapids --cpus 1 --timeout 1800 -- bash "$0" inside
topdown=$BUILD/topdown mixes=$BUILD/tests/programs/mixes_static

instructions() { "$BUILD/tests/programs/spent" "$@" | cut -d' ' -f1; }
peak() { "$BUILD/tests/programs/spent" 1 "$@" | cut -d' ' -f2; }
row() { printf '%s\t%s\t%s\t%s\t%s\t%s\n' "$@"; }

alone=$(instructions 5 /bin/true)
row start-up /bin/true $(($(instructions 5 "$topdown" -- /bin/true) - alone)) \
    'perf stat' $(($(instructions 3 perf stat /bin/true) - alone)) 'instructions added'
row start-up /bin/true "$(peak "$topdown" -- /bin/true)" 'perf stat' "$(peak perf stat /bin/true)" 'KB at most'

# A hundred intervals more, in the same time.
an_interval() {
    echo $((($(instructions 2 "$@" 40 -- sleep 5) - $(instructions 2 "$@" 200 -- sleep 5)) / 100))
}
row --interval 'one interval' "$(an_interval "$topdown" --interval)" 'perf stat -I' "$(an_interval perf stat -I)" instructions
row --interval '100 and 6,000 intervals' "$(peak "$topdown" --interval 1 -- sleep 0.1) and $(peak "$topdown" --interval 1 -- sleep 6)" - - 'KB at most'

# perf stat gives rows by thread only for threads that already run, so its plain mode is the nearest.
for size in 'crowd 100' 'crowd 1000' 'churn 1000' 'churn 10000'; do
    read -r kind count <<<"$size"
    alone=$(instructions 1 "$mixes" "$kind" "$count")
    row --per-thread "$count $([[ $kind == crowd ]] && echo live || echo short-lived)" \
        $((($(instructions 1 "$topdown" --per-thread -- "$mixes" "$kind" "$count") - alone) / count)) \
        'perf stat, no rows' $((($(instructions 1 perf stat "$mixes" "$kind" "$count") - alone) / count)) 'instructions a thread'
done
