/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The emulated cores: what each has, and what its events count. Unlisted events count zero. */

#define LIGHT (1 << PMU_VM_LIGHT_OPS)
#define HEAVY (1 << PMU_VM_HEAVY_OPS)
#define MISPREDICTS (1 << PMU_VM_MISPREDICTS)
#define CLEARS (1 << PMU_VM_MACHINE_CLEARS)
#define FETCH_LATENCY (1 << PMU_VM_FETCH_LATENCY)
#define FETCH_BANDWIDTH (1 << PMU_VM_FETCH_BANDWIDTH)
#define MEMORY (1 << PMU_VM_MEMORY_BOUND)
#define CORE (1 << PMU_VM_CORE_BOUND)
#define INSTRUCTIONS LIGHT /* as counters see it: one instruction for each light slot */
#define RETIRING (LIGHT | HEAVY)
#define BAD_SPEC (MISPREDICTS | CLEARS)
#define FRONTEND (FETCH_LATENCY | FETCH_BANDWIDTH)
#define BACKEND (MEMORY | CORE)
#define SLOTS (RETIRING | BAD_SPEC | FRONTEND | BACKEND)

/* Counts (the tallies in `whole` + half of those in `half`) / `divisor`. */
typedef struct Event {
    uint64_t code; /* event select, unit mask, edge, invert and counter mask, as in the MSR */
    unsigned whole, divisor, half;
} Event;

#define CMASK(n) ((uint64_t)(n) << 24)
#define EDGE (1 << 18)
#define AMD_EVENT(select, umask) ((uint64_t)((select) >> 8) << 32 | (umask) << 8 | ((select)&0xff))

/* The reference clock runs at half the core's, as under turbo. */
#define INTEL_ARCHITECTURAL(width)                                                                 \
    {0x003c, SLOTS, width}, {0x013c, 0, width, SLOTS}, {0x00c0, INSTRUCTIONS, 1},                  \
        {0x00c4, INSTRUCTIONS, 6}, {0x00c5, MISPREDICTS, 80}, {0x4f2e, MEMORY, 100},               \
    {                                                                                              \
        0x412e, MEMORY, 400                                                                        \
    }

static const Event skylake_events[] = {
    INTEL_ARCHITECTURAL(4),
    {0x023c, 0, 4, SLOTS},                  /* CPU_CLK_UNHALTED.ONE_THREAD_ACTIVE */
    {0x010e, RETIRING, 1, BAD_SPEC},        /* UOPS_ISSUED.ANY */
    {0x02c2, RETIRING, 1},                  /* UOPS_RETIRED.RETIRE_SLOTS */
    {0x019c, FRONTEND, 1},                  /* IDQ_UOPS_NOT_DELIVERED.CORE */
    {0x019c | CMASK(4), FETCH_LATENCY, 4},  /* IDQ_UOPS_NOT_DELIVERED.CYCLES_0_UOPS_DELIV */
    {0x010d, 0, 4, BAD_SPEC},               /* INT_MISC.RECOVERY_CYCLES */
    {0x030d | CMASK(1), 0, 4, BAD_SPEC},    /* the same, as sysfs spells it */
    {0x14a3 | CMASK(20), MEMORY, 4},        /* CYCLE_ACTIVITY.STALLS_MEM_ANY */
    {0x04a3 | CMASK(4), BACKEND, 4},        /* CYCLE_ACTIVITY.STALLS_TOTAL */
    {0x01c3 | CMASK(1) | EDGE, CLEARS, 80}, /* MACHINE_CLEARS.COUNT */
    {},
};

static const Event icelake_events[] = {
    INTEL_ARCHITECTURAL(5),
    {0x01a4, SLOTS, 1},                     /* TOPDOWN.SLOTS_P */
    {0x02a4, BACKEND, 1},                   /* TOPDOWN.BACKEND_BOUND_SLOTS */
    {0x010e, RETIRING, 1, BAD_SPEC},        /* UOPS_ISSUED.ANY */
    {0x02c2, RETIRING, 1},                  /* UOPS_RETIRED.SLOTS */
    {0x019c, FRONTEND, 1},                  /* IDQ_UOPS_NOT_DELIVERED.CORE */
    {0x019c | CMASK(5), FETCH_LATENCY, 5},  /* IDQ_UOPS_NOT_DELIVERED.CYCLES_0_UOPS_DELIV */
    {0x010d, 0, 5, BAD_SPEC},               /* INT_MISC.RECOVERY_CYCLES */
    {0x01c3 | CMASK(1) | EDGE, CLEARS, 80}, /* MACHINE_CLEARS.COUNT */
    {0x14a3 | CMASK(20), MEMORY, 5},        /* CYCLE_ACTIVITY.STALLS_MEM_ANY */
    {0x04a3 | CMASK(4), BACKEND, 5},        /* CYCLE_ACTIVITY.STALLS_TOTAL */
    {0x3079, HEAVY, 1},                     /* IDQ.MS_UOPS */
    {0x0479, LIGHT, 1},                     /* IDQ.MITE_UOPS */
    {},
};

static const Event golden_cove_events[] = {
    INTEL_ARCHITECTURAL(6),
    {0x01a4, SLOTS, 1},                     /* TOPDOWN.SLOTS_P */
    {0x02a4, BACKEND, 1},                   /* TOPDOWN.BACKEND_BOUND_SLOTS */
    {0x04a4, BAD_SPEC, 1},                  /* TOPDOWN.BAD_SPEC_SLOTS */
    {0x08a4, MISPREDICTS, 1},               /* TOPDOWN.BR_MISPREDICT_SLOTS */
    {0x10a4, MEMORY, 1},                    /* TOPDOWN.MEMORY_BOUND_SLOTS */
    {0x01ae, RETIRING, 1, BAD_SPEC},        /* UOPS_ISSUED.ANY */
    {0x01c2, HEAVY, 1},                     /* UOPS_RETIRED.HEAVY */
    {0x02c2, RETIRING, 1},                  /* UOPS_RETIRED.SLOTS */
    {0x019c, FRONTEND, 1},                  /* IDQ_BUBBLES.CORE */
    {0x019c | CMASK(6), FETCH_LATENCY, 6},  /* IDQ_BUBBLES.CYCLES_0_UOPS_DELIV */
    {0x01ad, 0, 6, BAD_SPEC},               /* INT_MISC.RECOVERY_CYCLES */
    {0x01c3 | CMASK(1) | EDGE, CLEARS, 80}, /* MACHINE_CLEARS.COUNT */
    {},
};

static const Event gracemont_events[] = {
    INTEL_ARCHITECTURAL(5),
    {0x0071, FRONTEND, 1},        /* TOPDOWN_FE_BOUND.ALL */
    {0x7271, FETCH_LATENCY, 1},   /* TOPDOWN_FE_BOUND.FRONTEND_LATENCY */
    {0x8d71, FETCH_BANDWIDTH, 1}, /* TOPDOWN_FE_BOUND.FRONTEND_BANDWIDTH */
    {0x0073, BAD_SPEC, 1},        /* TOPDOWN_BAD_SPECULATION.ALL */
    {0x0373, CLEARS, 1},          /* TOPDOWN_BAD_SPECULATION.MACHINE_CLEARS */
    {0x0473, MISPREDICTS, 1},     /* TOPDOWN_BAD_SPECULATION.MISPREDICT */
    {0x0074, BACKEND, 1},         /* TOPDOWN_BE_BOUND.ALL */
    {0x0174, CORE, 1},            /* TOPDOWN_BE_BOUND.ALLOC_RESTRICTIONS */
    {0x00c2, RETIRING, 1},        /* TOPDOWN_RETIRING.ALL */
    {0x01c2, HEAVY, 1},           /* UOPS_RETIRED.MS */
    {},
};

static const Event zen4_events[] = {
    {0x0076, SLOTS, 6},                                    /* ls_not_halted_cyc */
    {0x00c0, INSTRUCTIONS, 1},                             /* ex_ret_instr */
    {0x00c1, RETIRING, 1},                                 /* ex_ret_ops */
    {0x00c2, INSTRUCTIONS, 6},                             /* ex_ret_brn */
    {0x00c3, MISPREDICTS, 80},                             /* ex_ret_brn_misp */
    {0x0096, CLEARS, 80},                                  /* resyncs_or_nc_redirects */
    {0x07aa, RETIRING | BAD_SPEC, 1},                      /* de_src_op_disp.all */
    {0x02d6, BACKEND, 6},                                  /* ex_no_retire.not_complete */
    {0xa2d6, MEMORY, 6},                                   /* ex_no_retire.load_not_complete */
    {AMD_EVENT(0x1a0, 0x01), FRONTEND, 1},                 /* de_no_dispatch_per_slot: frontend */
    {AMD_EVENT(0x1a0, 0x01) | CMASK(6), FETCH_LATENCY, 6}, /* the same, whole cycles */
    {AMD_EVENT(0x1a0, 0x1e), BACKEND, 1},                  /* de_no_dispatch_per_slot: backend */
    {AMD_EVENT(0x1c2, 0x00), HEAVY, 1},                    /* ex_ret_ucode_ops */
    {},
};

typedef struct Core {
    const char *machine; /* the value of run's --cpu */
    const Event *events;
    unsigned width, version, general, fixed;
    unsigned metrics;     /* bytes of PERF_METRICS in use */
    unsigned hybrid_type; /* of a hybrid machine, whose processors alternate between two rows */
} Core;

static const Core cores[] = {
    {"skylake", skylake_events, 4, 4, 4, 3},
    {"icelake", icelake_events, 5, 5, 8, 4, 4},
    {"icelake-guest", icelake_events, 5, 2, 8, 3},
    {"sapphirerapids", golden_cove_events, 6, 5, 8, 4, 8},
    {"alderlake", golden_cove_events, 6, 5, 8, 4, 8, 0x40},
    {"alderlake", gracemont_events, 5, 5, 6, 3, 0, 0x20},
    {"zen4", zen4_events, 6, 2, 6},
    {"none"},
};
