/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Adaptive PEBS (record format 4), with just enough cache coherence to see a contended line. */

#define PEBS_MEMORY_GROUP 1
#define PEBS_REGISTER_GROUP 2
#define PEBS_BUFFER_FULL (1ull << 62)
#define SOURCE_L1 1
#define SOURCE_L3 4
#define SOURCE_HITM 7

typedef struct Access {
    uint64_t ip, address, source, latency;
} Access;

typedef struct DebugStore {
    uint64_t branch_trace[4], base, index, end, threshold, reload[8 + 4];
} DebugStore;

bool pmu_has_pebs(void)
{
    static int known = -1;

    if (known < 0) {
        known = !g_strcmp0(getenv("PMU_VM_PEBS"), "on");
    }
    return known;
}

static void write_pebs_record(CPUX86State *env, Pmu *pmu, unsigned counter, const Access *access)
{
    uint64_t groups = pmu->pebs_groups & (PEBS_MEMORY_GROUP | PEBS_REGISTER_GROUP);
    uint64_t record[4 + 4 + 18] = {0, access->ip, 1ull << counter, cpu_get_tsc(env)};
    size_t words = 4;
    DebugStore store;

    if (groups & PEBS_MEMORY_GROUP) {
        record[words++] = access->address;
        record[words++] = access->source;
        /* From Golden Cove on, the cache's latency has a field apart from the instruction's. */
        record[words++] = access->latency | (pmu->core->width > 5 ? access->latency << 32 : 0);
        record[words++] = 0;
    }
    if (groups & PEBS_REGISTER_GROUP) {
        record[words++] = env->eflags;
        record[words++] = access->ip;
        for (int reg = 0; reg < 16; reg++) {
            record[words++] = env->regs[reg];
        }
    }
    record[0] = words * 8 << 48 | groups;

    if (cpu_memory_rw_debug(env_cpu(env), pmu->debug_store, &store, sizeof(store), false)) {
        return;
    }
    pmu->counter[counter] =
        store.reload[counter < FIRST_FIXED ? counter : 8 + counter - FIRST_FIXED] & COUNTER_MASK;
    if (store.index + words * 8 <= store.end) {
        cpu_memory_rw_debug(env_cpu(env), store.index, record, words * 8, true);
        store.index += words * 8;
        cpu_memory_rw_debug(env_cpu(env), pmu->debug_store, &store, sizeof(store), true);
    }
    if (store.index >= store.threshold) {
        pmu->global_status |= PEBS_BUFFER_FULL;
        async_run_on_cpu(env_cpu(env), raise_nmi, RUN_ON_CPU_NULL);
    }
}

/* A load hits a modified line (HITM) if another processor stored to it last. */
static Access touch_line(CPUX86State *env, uint64_t ip, uint64_t address, bool is_store)
{
    static struct {
        uint64_t line;
        int dirty_in;
    } lines[1 << 16];
    static __thread unsigned loads;
    typeof(&lines[0]) entry = &lines[address / 64 % ARRAY_SIZE(lines)];
    int self = env_cpu(env)->cpu_index + 1;

    if (is_store) {
        entry->line = address / 64;
        entry->dirty_in = self;
    } else if (entry->line == address / 64 && entry->dirty_in && entry->dirty_in != self) {
        entry->dirty_in = 0;
        return (Access){ip, address, SOURCE_HITM, 120};
    } else if (++loads % 251 == 0) {
        return (Access){ip, address, SOURCE_L3, 40};
    }
    return (Access){ip, address, SOURCE_L1, 5};
}
