/* Events by the part that they play in the formulas. Each processor encodes them its own way. */
#ifndef ARCH_EVENTS_H
#define ARCH_EVENTS_H

#include <stdint.h>

/*
 * A group lists its events in this order, so the ones that can lead it come first. The metrics
 * follow PERF_METRICS' bytes, and the leaves follow enum td_node. The names are in saved runs.
 */
#define TD_EVENT_LIST(X)                                                                           \
	X(SLOTS, "slots")                                                                          \
	X(CORE_CYCLES, "cycles_any_thread")                                                        \
	X(CYCLES, "cycles")                                                                        \
	X(METRIC_RETIRING, "metric_retiring")                                                      \
	X(METRIC_BAD_SPECULATION, "metric_bad_speculation")                                        \
	X(METRIC_FRONTEND, "metric_frontend")                                                      \
	X(METRIC_BACKEND, "metric_backend")                                                        \
	X(METRIC_HEAVY, "metric_heavy")                                                            \
	X(METRIC_MISPREDICTS, "metric_mispredicts")                                                \
	X(METRIC_FETCH_LATENCY, "metric_fetch_latency")                                            \
	X(METRIC_MEMORY, "metric_memory")                                                          \
	X(RETIRED, "retired_slots")                                                                \
	X(ISSUED, "issued_slots")                                                                  \
	X(FRONTEND, "frontend_slots")                                                              \
	X(BACKEND, "backend_slots")                                                                \
	X(WASTED, "bad_speculation_slots")                                                         \
	X(STALLED, "stalled_slots")                                                                \
	X(SMT, "smt_slots")                                                                        \
	X(RECOVERY_SLOTS, "recovery_slots")                                                        \
	X(RECOVERY, "recovery_cycles")                                                             \
	X(CORE_RECOVERY, "recovery_cycles_any_thread")                                             \
	X(ALONE, "one_thread_active")                                                              \
	X(REFERENCE, "reference_clock")                                                            \
	X(DROPPED, "dropped_uops")                                                                 \
	X(CLEARS, "clears")                                                                        \
	X(LIGHT, "light_slots")                                                                    \
	X(HEAVY, "heavy_slots")                                                                    \
	X(MISPREDICT_SLOTS, "mispredict_slots")                                                    \
	X(CLEAR_SLOTS, "machine_clear_slots")                                                      \
	X(LATENCY_SLOTS, "fetch_latency_slots")                                                    \
	X(BANDWIDTH_SLOTS, "fetch_bandwidth_slots")                                                \
	X(MEMORY_SLOTS, "memory_slots")                                                            \
	X(CORE_SLOTS, "core_slots")                                                                \
	X(MISPREDICTS, "mispredicts")                                                              \
	X(MACHINE_CLEARS, "machine_clears")                                                        \
	X(EMPTY_CYCLES, "empty_fetch_cycles")                                                      \
	X(MEMORY_STALLS, "memory_stall_cycles")                                                    \
	X(STALLS, "stall_cycles")                                                                  \
	X(STORE_STALLS, "store_stall_cycles")                                                      \
	X(ONE_PORT, "one_port_cycles")                                                             \
	X(TWO_PORTS, "two_port_cycles")                                                            \
	X(EXECUTED_1, "executed_1_cycles")                                                         \
	X(EXECUTED_2, "executed_2_cycles")                                                         \
	X(EXECUTED_3, "executed_3_cycles")                                                         \
	X(SCHEDULER_EMPTY, "scheduler_empty_cycles")                                               \
	X(FUSED, "macro_fused")                                                                    \
	X(MICROCODE, "microcode_uops")                                                             \
	X(DECODER0, "decoder0_uops")                                                               \
	X(DECODER0_CYCLES, "decoder0_cycles")                                                      \
	X(DECODED, "decoded_uops")                                                                 \
	X(INSTRUCTIONS, "instructions")

enum {
	TD_MAX_EXTRAS = 6, /* events that the user names */
	TD_MAX_GROUP_EVENTS = 20
};

enum td_event {
#define X(id, name) EV_##id,
	TD_EVENT_LIST(X)
#undef X
	/* The user's events come last. */
	EV_EXTRA,
	TD_EVENTS = EV_EXTRA + TD_MAX_EXTRAS
};

typedef uint64_t td_event_set;
_Static_assert(TD_EVENTS <= 64, "an event set is one word");

#define TD_BIT(n) ((uint64_t)1 << (n))
#define TD_BITS(first, count) ((TD_BIT(count) - 1) << (first))
#define EV(id) TD_BIT(EV_##id)
#define TD_METRICS(count) TD_BITS(EV_METRIC_RETIRING, count)
#define TD_ALL_METRICS TD_METRICS(8)
#define TD_EXTRAS TD_BITS(EV_EXTRA, TD_MAX_EXTRAS)

static inline int td_first_bit(uint64_t set)
{
	return set ? __builtin_ctzll(set) : -1;
}

/* A group's leader, as a set. */
static inline td_event_set td_leader(td_event_set group)
{
	return group & -group;
}

static inline int td_count_bits(uint64_t set)
{
	return __builtin_popcountll(set);
}

#define for_each_bit(bit, set)                                                                     \
	for (int bit = td_first_bit(set); (bit) >= 0; (bit) = td_first_bit((set) & ~1ull << (bit)))

/* Where `event` stands among a group's values. */
static inline int td_event_position(td_event_set group, int event)
{
	return td_count_bits(group & (TD_BIT(event) - 1));
}

/* For events below EV_EXTRA. */
const char *td_event_name(int event);

#endif
