#!/bin/bash
# compare's gates, and report on what perf stat prints, against a program of known slots.
# vm: sapphirerapids 6.12 --cpus 1 --append nmi_watchdog=0
# vm: icelake 6.12 --cpus 1 --append nmi_watchdog=0
# vm: skylake 6.12 --cpus 1 --append nmi_watchdog=0
# vm: zen4 6.12 --cpus 1 --append nmi_watchdog=0
# vm: alderlake 6.12 --append nmi_watchdog=0
. tests/saved_runs.sh
workload=$PROGRAMS/work_and_stalls

# 1 G slots: 30% retiring, 15% bad speculation, 5% frontend bound and 50% backend bound.
usual=("$workload" 300 500)

test_gates() {
    local gate=(--max-growth backend_bound=5%)

    answers 1 'mostly backend bound' compare "${gate[@]}" --repeat 4 --json more.json \
        --command "${usual[*]}" --command "$workload 300 700"
    has said 'in region solve'
    fits more.json '.comparisons[0] | (.total.backend_bound.change / 2e8 - 1 | fabs) < 0.05'
    grep -F 'Slots grew' said

    answers 0 'mean of 4' --repeat 4 --json base.json -- "${usual[@]}"
    answers 0 'mean of 4' --repeat 4 --json lean.json -- "$workload" 100 500
    answers 0 'mostly retiring' compare "${gate[@]}" base.json lean.json
    has said Passed
    grep -F 'Slots fell' said
}

# test_perf_stat EVENTS [OPTION...]: every style gives the known shares.
test_perf_stat() {
    local style

    for style in '' '-x,' '-x; -r 2' -j '-r 2' '-I 100' '-I 100 -x,' '-I 100 -j' --all-user; do
        # shellcheck disable=SC2086 # a style is several words
        perf stat $style -e "$1" -o perf.txt -- "${usual[@]}" plain
        answers 0 'Pipeline slots' report --json run.json "${@:2}" perf.txt
        fits run.json '.total | [.slots / 1e9 - 1, .retiring - 0.3, .bad_speculation - 0.15,
            .frontend_bound - 0.05, .backend_bound - 0.5] | all(fabs < 0.015)'
    done
}

# One line of -e from names with a prefix and a suffix.
group() {
    local names=("${@:3}")
    names=("${names[@]/#/$1}")
    (IFS=, && echo "{${names[*]/%/$2}}")
}

metrics=(topdown-{retiring,bad-spec,fe-bound,be-bound})
case $CPU in
sapphirerapids | icelake)
    test_perf_stat "$(group '' '' slots "${metrics[@]}")"
    ;;
skylake)
    test_perf_stat "$(group '' '' cycles uops_issued.any uops_retired.retire_slots \
        idq_uops_not_delivered.core int_misc.recovery_cycles)"
    ;;
zen4)
    # By their codes, since perf knows these names only from 6.2 on.
    test_perf_stat "$(group cpu/ / event=0x76,name=ls_not_halted_cyc event=0xc1,name=ex_ret_ops \
        event=0xaa,umask=7,name=de_src_op_disp.all \
        event=0x1a0,umask=1,name=de_no_dispatch_per_slot.no_ops_from_frontend \
        event=0x1a0,umask=0x1e,name=de_no_dispatch_per_slot.backend_stalls)" --uarch zen4
    ;;
alderlake)
    # The kernel patches its scheduler at the first counter and after the last, which can crash a
    # guest with two processors. So one software counter stays open.
    perf stat -e task-clock -o /dev/null -p $$ >/dev/null 2>&1 &
    keeper=$!
    test_perf_stat "$(group cpu_core/ / slots "${metrics[@]}"),$(group cpu_atom/ / cycles "${metrics[@]}")"
    kill $keeper
    ;;
esac
# On the hybrid, the scheduler's choice of cores could withhold the verdict.
[[ $CPU == alderlake ]] || test_gates
