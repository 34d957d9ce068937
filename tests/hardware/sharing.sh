#!/bin/bash
# --sharing against known layouts, and against perf c2c.
# vm: icelake 6.12 --pebs on
# vm: sapphirerapids 6.1 --pebs on
# vm: zen4 6.12
. tests/harness.sh
run=$scratch/run.json
echo 2 >/proc/sys/kernel/perf_event_paranoid
# Emulated interrupts are slow, and the kernel would lower its limit on samples for that.
echo 0 >/proc/sys/kernel/perf_cpu_time_max_percent

if [[ $OPTIONS != *pebs* ]]; then
    expect 'missing memory sampling is told' 0 'Cache lines are n/a' \
        "$TOPDOWN" --sharing --json "$run" --output /dev/stderr -- "$PROGRAMS/sharing" 1000
    holds 'and not taken for no contention' "$run" '.cache_lines == null and .total.slots > 0'
    exit 0
fi

# Without address randomisation, perf sees the same lines in a run of its own.
work=(setarch -R "$PROGRAMS/sharing" 3000000)
expect 'an ordinary user' 0 '' as_user "$TOPDOWN" --sharing --json "$run" -- "${work[@]}"
holds 'a falsely shared struct' "$run" '.cache_lines[] | select(.symbol == "packed") |
    .kind == "false" and ([.accesses[] | [.offset, .field, .function]] | unique) ==
        [[0, "packed.produced", "produce"], [8, "packed.consumed", "consume"]]'
holds 'a truly shared counter' "$run" '.cache_lines[] | select(.symbol == "counter") |
    .kind == "true" and (.accesses[0] | .threads == 2 and (.source | test("sharing.c:[0-9]+")))'
holds 'the padded struct is left out' "$run" '[.cache_lines[].symbol] | index("padded") == null'
holds 'the total keeps its counters' "$run" '.total.coverage > 0.99'

# On a busy host the two processors may never run at once, and then perf has no line to show.
perf c2c record -u -- -q -N -B -F 1000 -o "$scratch/perf.data" -- "${work[@]}" >/dev/null 2>&1
theirs=$(perf c2c report -i "$scratch/perf.data" --stdio 2>/dev/null |
    awk '$1 ~ /^[0-9]+$/ && $2 ~ /^0x/ && $5 + 0 >= 10 { print "\"" $2 "\"" }' | jq -sc unique)
holds "perf c2c's lines are among ours: $theirs" "$run" "$theirs - [.cache_lines[].address] == []"

expect 'by hits, with functions' 0 '' \
    "$TOPDOWN" --rank hits --per-function --json "$run" -- "$PROGRAMS/sharing" 3000000 padded
holds 'a padded line is listed without a kind' "$run" '[.cache_lines[] | select(.symbol == "padded")] |
    length == 2 and all(.kind == null) and any(.accesses[0].field == "padded[1].count")'
holds 'both views come from one run' "$run" '.functions | named("count_apart").samples > 0'
