#!/bin/bash
# Real programs, beside perf stat.
# vm: icelake 6.1
# vm: sapphirerapids 6.12
# also on silicon
# shellcheck source=tests/harness.sh
. tests/harness.sh
run=$scratch/run.json points=1
# Two runs on real hardware differ.
[[ $CPU != silicon ]] || points=8
seq 1 20000 >"$scratch/numbers"
echo 'print(sum(len(str(i * i)) for i in range(50000)))' >"$scratch/script.py"
printf 'all: a b c d\na b c d:\n\tsort -r %s | cksum\n' "$scratch/numbers" >"$scratch/Makefile"

agrees() {
    expect "$1 runs" 0 Bottleneck "$TOPDOWN" --scope user --json "$run" -- "${@:2}"
    holds "$1 is whole" "$run" '.total | (level1 | add) + (.smt_contention // 0) | near(1; 0.000001)'
    perf stat -x, -o "$scratch/perf" -e '{slots,topdown-retiring,topdown-bad-spec,topdown-fe-bound,topdown-be-bound}:u' -- "${@:2}" >/dev/null 2>&1 || [[ $CPU != silicon ]] || return 0

    local shares
    shares=$(awk -F, '/topdown-/ {n[i++] = $1; all += $1} END {printf "[%f,%f,%f,%f]", 100*n[0]/all, 100*n[1]/all, 100*n[2]/all, 100*n[3]/all}' "$scratch/perf")
    holds "$1 agrees with perf's $shares" "$run" ".total | mix($shares; $points)"
}

agrees xz xz -6 -c "$scratch/numbers"
agrees Python /usr/bin/python3 -S "$scratch/script.py"
agrees make env -u MAKEFLAGS make -s -j4 -f "$scratch/Makefile"
