/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A performance monitoring unit for QEMU's x86 emulator: Intel's architectural one, with fixed
 * counter 3 and PERF_METRICS, and AMD's PerfMonV2. Translated code only adds to the tallies;
 * the counters catch up with them when they are accessed, or could have overflowed.
 */
#include "qemu/osdep.h"
#include "cpu.h"
#include "exec/helper-proto.h"
#include "pmu.h"

#include "cores.c.inc"

#define MAX_CPUS 64
#define COUNTER_MASK ((1ull << 48) - 1)
#define FIRST_FIXED 32 /* counters are numbered by their bit in the global control register */
#define SLOTS_COUNTER (FIRST_FIXED + 3)
#define METRICS_ENABLE (1ull << 48)
#define SELECT_USER (1 << 16)
#define SELECT_KERNEL (1 << 17)
#define SELECT_INTERRUPT (1 << 20)
#define SELECT_ENABLE (1 << 22)
#define SELECT_CODE (IS_AMD_CPU(env) ? 0xfff84ffffull : 0xff84ffffull)

enum {
    INTEL_PMC0 = 0xc1,
    INTEL_SELECT0 = 0x186,
    INTEL_MISC_ENABLE = 0x1a0,
    INTEL_FIXED0 = 0x309,
    INTEL_METRICS = 0x329,
    INTEL_CAPABILITIES = 0x345,
    INTEL_FIXED_CONTROL = 0x38d,
    INTEL_GLOBAL_STATUS = 0x38e,
    INTEL_GLOBAL_CONTROL = 0x38f,
    INTEL_STATUS_RESET = 0x390,
    INTEL_PEBS_ENABLE = 0x3f1,
    INTEL_PEBS_GROUPS = 0x3f2,
    INTEL_LATENCY_THRESHOLD = 0x3f6,
    INTEL_FULL_WIDTH_PMC0 = 0x4c1,
    INTEL_DEBUG_STORE = 0x600,
    AMD_GLOBAL_STATUS = 0xc0000300,
    AMD_GLOBAL_CONTROL = 0xc0000301,
    AMD_STATUS_RESET = 0xc0000302,
    AMD_SELECT0 = 0xc0010200, /* select and counter registers alternate */
};

/* The slots behind each byte of PERF_METRICS. */
static const unsigned metric_leaves[] = {RETIRING, BAD_SPEC,    FRONTEND,      BACKEND,
                                         HEAVY,    MISPREDICTS, FETCH_LATENCY, MEMORY};

typedef struct Pmu {
    const Core *core;
    uint64_t counter[SLOTS_COUNTER + 1], select[FIRST_FIXED];
    uint64_t fixed_control, global_control, global_status;
    uint64_t pebs_enable, pebs_groups, latency_threshold, debug_store;
    uint64_t metric_slots[ARRAY_SIZE(metric_leaves)];
    uint64_t seen[2 * PMU_VM_TALLIES];
} Pmu;

static Pmu *pmu_of(CPUX86State *env)
{
    static Pmu pmus[MAX_CPUS];
    int cpu = env_cpu(env)->cpu_index;
    Pmu *pmu = &pmus[cpu];

    QEMU_BUILD_BUG_ON(sizeof(env->pmu_tally) < sizeof(pmu->seen));
    for (const Core *core = cores; !pmu->core; core++) {
        assert(core < cores + ARRAY_SIZE(cores));
        if (!g_strcmp0(core->machine, getenv("PMU_VM_CPU"))) {
            pmu->core = core + (core->hybrid_type ? cpu % 2 : 0);
        }
    }
    return pmu;
}

static uint64_t event_total(Event event, const uint64_t *tally)
{
    uint64_t halves = 0;

    for (int i = 0; i < PMU_VM_LEAVES; i++) {
        /* Every instruction retires one light slot besides what it is charged. */
        uint64_t count = tally[i] + (i == PMU_VM_LIGHT_OPS ? tally[PMU_VM_INSTRUCTIONS] : 0);

        halves += count * (2 * (event.whole >> i & 1) + (event.half >> i & 1));
    }
    return halves / 2 / event.divisor;
}

static uint64_t event_news(CPUX86State *env, Event event, uint64_t select)
{
    uint64_t news = 0;

    for (int kernel = 0; kernel < 2; kernel++) {
        if (select & (kernel ? SELECT_KERNEL : SELECT_USER)) {
            news += event_total(event, env->pmu_tally + kernel * PMU_VM_TALLIES) -
                    event_total(event, pmu_of(env)->seen + kernel * PMU_VM_TALLIES);
        }
    }
    return news;
}

/* A hypervisor's event filter: the event can be programmed, and never counts. */
static bool is_filtered(uint64_t code)
{
    static int64_t filtered = -1;

    if (filtered < 0) {
        filtered = g_ascii_strtoull(getenv("PMU_VM_FILTER") ?: "0", NULL, 16);
    }
    return code == filtered;
}

/* What counter `i` counts now, with its mode bits in `select`; false if it stands still. */
static bool counter_setup(CPUX86State *env, unsigned i, Event *event, uint64_t *select)
{
    const Pmu *pmu = pmu_of(env);

    if (!(pmu->global_control >> i & 1)) {
        return false;
    }
    if (i >= FIRST_FIXED) {
        unsigned fixed = i - FIRST_FIXED, control = pmu->fixed_control >> 4 * fixed;

        *select = (control & 1 ? SELECT_KERNEL : 0) | (control & 2 ? SELECT_USER : 0) |
                  (control & 8 ? SELECT_INTERRUPT : 0);
        *event = (Event[]){{0, INSTRUCTIONS, 1},
                           {0, SLOTS, pmu->core->width},    /* cycles */
                           {0, 0, pmu->core->width, SLOTS}, /* reference cycles */
                           {0, SLOTS, 1}}[fixed];
        return fixed < pmu->core->fixed && control & 3;
    }
    *select = pmu->select[i];
    if (!(*select & SELECT_ENABLE) || is_filtered(*select & SELECT_CODE)) {
        return false;
    }
    for (const Event *known = pmu->core->events; known->divisor; known++) {
        if (known->code == (*select & SELECT_CODE)) {
            *event = *known;
            return true;
        }
    }
    return false;
}

static void raise_nmi(CPUState *cpu, run_on_cpu_data unused)
{
    cpu_interrupt(cpu, CPU_INTERRUPT_NMI);
}

#include "pebs.c.inc"

static void count(CPUX86State *env, unsigned i, uint64_t select, uint64_t amount, Access access)
{
    Pmu *pmu = pmu_of(env);

    pmu->counter[i] += amount;
    if (pmu->counter[i] <= COUNTER_MASK) {
        return;
    }
    pmu->counter[i] &= COUNTER_MASK;
    if (pmu->pebs_enable >> i & 1) {
        write_pebs_record(env, pmu, i, &access);
        return;
    }
    pmu->global_status |= 1ull << i;
    if (select & SELECT_INTERRUPT) {
        async_run_on_cpu(env_cpu(env), raise_nmi, RUN_ON_CPU_NULL);
    }
}

/* Counts mem-loads and mem-stores, for user code's integer accesses. */
void helper_pmu_access(CPUX86State *env, target_ulong ip, target_ulong address, uint32_t is_store)
{
    Pmu *pmu = pmu_of(env);
    Access access = touch_line(env, ip, address, is_store);

    for (uint64_t active = pmu->pebs_enable & pmu->global_control & 0xff; active;
         active &= active - 1) {
        uint64_t select = pmu->select[ctz64(active)], code = select & SELECT_CODE;
        bool counts = is_store ? code == 0x82d0 || code == 0x02cd
                               : code == 0x01cd && access.latency > pmu->latency_threshold;

        if (counts && select & SELECT_ENABLE && select & SELECT_USER) {
            count(env, ctz64(active), select, 1, access);
        }
    }
}

void helper_pmu_catch_up(CPUX86State *env)
{
    Pmu *pmu = pmu_of(env);
    uint64_t select, nearest_overflow = INT64_MAX;
    Event event;

    for (unsigned i = 0; i <= SLOTS_COUNTER; i++) {
        if (!counter_setup(env, i, &event, &select)) {
            continue;
        }
        count(env, i, select, event_news(env, event, select), (Access){env->eip});
        nearest_overflow =
            MIN(nearest_overflow, (COUNTER_MASK + 1 - pmu->counter[i]) * event.divisor);
        if (i == SLOTS_COUNTER && pmu->global_control & METRICS_ENABLE) {
            for (unsigned m = 0; m < pmu->core->metrics; m++) {
                pmu->metric_slots[m] += event_news(env, (Event){0, metric_leaves[m], 1}, select);
            }
        }
    }
    memcpy(pmu->seen, env->pmu_tally, sizeof(pmu->seen));
    env->pmu_slots_to_overflow = MAX(nearest_overflow, 64);
}

/* Each byte is rounded on its own, so level 1 adds up to 255 give or take 2. */
static uint64_t read_metrics(const Pmu *pmu)
{
    const uint64_t *slots = pmu->metric_slots;
    uint64_t total = slots[0] + slots[1] + slots[2] + slots[3], bytes = 0;

    for (unsigned m = 0; total && m < pmu->core->metrics; m++) {
        bytes |= MIN((slots[m] * 255 + total / 2) / total, 255) << 8 * m;
    }
    return bytes;
}

/* A restore keeps only what the bytes say, as shares of the slots counter written before it. */
static void write_metrics(Pmu *pmu, uint64_t bytes)
{
    for (unsigned m = 0; m < pmu->core->metrics; m++) {
        pmu->metric_slots[m] = pmu->counter[SLOTS_COUNTER] * (bytes >> 8 * m & 0xff) / 255;
    }
}

/* The register behind an MSR, with the bits that it holds in `mask`; NULL if none. */
static uint64_t *find_register(Pmu *pmu, uint32_t msr, uint64_t *mask)
{
    unsigned general = pmu->core->general;

    *mask = COUNTER_MASK;
    if (msr - INTEL_PMC0 < general) {
        return &pmu->counter[msr - INTEL_PMC0];
    }
    if (msr - INTEL_FULL_WIDTH_PMC0 < general) {
        return &pmu->counter[msr - INTEL_FULL_WIDTH_PMC0];
    }
    if (msr - INTEL_FIXED0 < pmu->core->fixed) {
        return &pmu->counter[FIRST_FIXED + msr - INTEL_FIXED0];
    }
    if (msr - AMD_SELECT0 < 2 * general && msr % 2) {
        return &pmu->counter[(msr - AMD_SELECT0) / 2];
    }
    *mask = UINT64_MAX;
    if (msr - AMD_SELECT0 < 2 * general) {
        return &pmu->select[(msr - AMD_SELECT0) / 2];
    }
    if (msr - INTEL_SELECT0 < general) {
        return &pmu->select[msr - INTEL_SELECT0];
    }
    switch (msr) {
    case INTEL_FIXED_CONTROL:
        return &pmu->fixed_control;
    case INTEL_GLOBAL_CONTROL:
    case AMD_GLOBAL_CONTROL:
        return &pmu->global_control;
    case INTEL_GLOBAL_STATUS:
    case AMD_GLOBAL_STATUS:
        return &pmu->global_status;
    case INTEL_PEBS_ENABLE:
        return &pmu->pebs_enable;
    case INTEL_PEBS_GROUPS:
        return &pmu->pebs_groups;
    case INTEL_LATENCY_THRESHOLD:
        return &pmu->latency_threshold;
    case INTEL_DEBUG_STORE:
        return &pmu->debug_store;
    }
    return NULL;
}

static bool answer(CPUX86State *env, uint64_t value)
{
    env->regs[R_EAX] = (uint32_t)value;
    env->regs[R_EDX] = value >> 32;
    return true;
}

static Pmu *begin_access(CPUX86State *env, enum pmu_vm_tally kind)
{
    env->pmu_tally[!(env->hflags & HF_CPL_MASK) * PMU_VM_TALLIES + kind]++;
    helper_pmu_catch_up(env);
    return pmu_of(env);
}

bool pmu_rdmsr(CPUX86State *env)
{
    Pmu *pmu = begin_access(env, PMU_VM_MSR_ACCESSES);
    uint32_t msr = env->regs[R_ECX];
    uint64_t mask, *reg = find_register(pmu, msr, &mask);

    if (msr == INTEL_CAPABILITIES) {
        /* Full-width writes, PERF_METRICS, and adaptive PEBS in format 4. */
        return answer(env, 1 << 13 | !!pmu->core->metrics << 15 | (pmu_has_pebs() ? 0x44c0 : 0));
    }
    if (msr == INTEL_MISC_ENABLE) {
        return answer(env, env->msr_ia32_misc_enable | 1 << 7 | 1 << 11); /* a PMU, but no BTS */
    }
    if (msr == INTEL_METRICS) {
        return answer(env, read_metrics(pmu));
    }
    return reg && answer(env, *reg);
}

bool pmu_wrmsr(CPUX86State *env)
{
    Pmu *pmu = begin_access(env, PMU_VM_MSR_ACCESSES);
    uint32_t msr = env->regs[R_ECX];
    uint64_t value = (uint64_t)env->regs[R_EDX] << 32 | (uint32_t)env->regs[R_EAX];
    uint64_t mask, *reg = find_register(pmu, msr, &mask);

    if (msr == INTEL_METRICS) {
        write_metrics(pmu, value);
    } else if (msr == INTEL_STATUS_RESET || msr == AMD_STATUS_RESET) {
        pmu->global_status &= ~value;
    } else if (reg) {
        *reg = (msr - INTEL_PMC0 < pmu->core->general ? (int32_t)value : value) & mask;
    } else {
        return false;
    }
    env->pmu_slots_to_overflow = 0; /* look again at the next block */
    return true;
}

bool pmu_rdpmc(CPUX86State *env)
{
    Pmu *pmu = begin_access(env, PMU_VM_RDPMCS);
    uint32_t index = env->regs[R_ECX], fixed = index - (1 << 30);

    if (index == 1 << 29 && pmu->core->metrics) {
        return answer(env, read_metrics(pmu));
    }
    if (fixed < pmu->core->fixed) {
        return answer(env, pmu->counter[FIRST_FIXED + fixed]);
    }
    return index < pmu->core->general && answer(env, pmu->counter[index]);
}

static void intel_cpuid(const Core *core, uint32_t leaf, uint32_t subleaf, target_ulong *regs)
{
    /* A hybrid part lists only the counters that both kinds of core have. */
    const Core *listed = core->hybrid_type == 0x40 ? core + 1 : core;

    if (leaf == 1) {
        regs[R_ECX] |= CPUID_EXT_PDCM | (pmu_has_pebs() ? CPUID_EXT_DTES64 : 0);
        regs[R_EDX] |= pmu_has_pebs() ? CPUID_DTS : 0;
    } else if (leaf == 7 && subleaf == 0 && core->hybrid_type) {
        regs[R_EDX] |= 1 << 15;
    } else if (leaf == 0xa) {
        regs[R_EAX] =
            core->version | listed->general << 8 | 48 << 16 | (listed->metrics ? 8 : 7) << 24;
        regs[R_EBX] = 0;
        regs[R_ECX] = core->version >= 5 ? (1 << listed->fixed) - 1 : 0;
        regs[R_EDX] = listed->fixed | 48 << 5 | (core->version >= 5) << 15;
    } else if (leaf == 0x1a && core->hybrid_type) {
        regs[R_EAX] = core->hybrid_type << 24 | 1;
    }
}

static void amd_cpuid(const Core *core, uint32_t leaf, target_ulong *regs)
{
    if (leaf == 0x80000001) {
        regs[R_ECX] |= CPUID_EXT3_PERFCORE;
    } else if (leaf == 0x80000022) {
        regs[R_EAX] = 1; /* PerfMonV2 */
        regs[R_EBX] = core->general;
    }
}

void pmu_cpuid(CPUX86State *env, uint32_t leaf, uint32_t subleaf)
{
    const Core *core = pmu_of(env)->core;

    if (leaf == PMU_VM_CPUID_LEAF && subleaf / 2 < PMU_VM_TALLIES) {
        answer(env, env->pmu_tally[subleaf % 2 * PMU_VM_TALLIES + subleaf / 2]);
    } else if (core->events && IS_AMD_CPU(env)) {
        amd_cpuid(core, leaf, env->regs);
    } else if (core->events) {
        intel_cpuid(core, leaf, subleaf, env->regs);
    }
}
