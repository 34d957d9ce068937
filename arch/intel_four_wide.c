/* Haswell to Cascade Lake: four slots a cycle, and no counter for them. */
#include "arch/formula.h"

#define ANY_THREAD (1 << 21)

#define SHARED_EVENTS(recovery)                                                                    \
	INTEL_CLOCKS, INTEL_FLUSHES,                                                               \
		[EV_SLOTS] = {0, "topdown-total-slots"},                                           \
		[EV_RECOVERY_SLOTS] = {0, "topdown-recovery-bubbles"},                             \
		[EV_CORE_CYCLES] = {0x3c | ANY_THREAD,                                             \
				    "CPU_CLK_UNHALTED.THREAD_ANY CPU_CLK_UNHALTED.THREAD_P_ANY"},  \
		[EV_ALONE] = {0x23c, "CPU_CLK_UNHALTED.ONE_THREAD_ACTIVE "                         \
				     "CPU_CLK_THREAD_UNHALTED.ONE_THREAD_ACTIVE"},                 \
		[EV_REFERENCE] = {0x13c,                                                           \
				  "CPU_CLK_UNHALTED.REF_XCLK CPU_CLK_THREAD_UNHALTED.REF_XCLK"},   \
		[EV_ISSUED] = {0x10e, "UOPS_ISSUED.ANY topdown-slots-issued"},                     \
		[EV_RETIRED] = {0x2c2, "UOPS_RETIRED.RETIRE_SLOTS topdown-slots-retired"},         \
		[EV_FRONTEND] = {0x19c, "IDQ_UOPS_NOT_DELIVERED.CORE topdown-fetch-bubbles"},      \
		[EV_EMPTY_CYCLES] = {0x19c | CMASK(4),                                             \
				     "IDQ_UOPS_NOT_DELIVERED.CYCLES_0_UOPS_DELIV.CORE"},           \
		[EV_RECOVERY] = {(recovery), "INT_MISC.RECOVERY_CYCLES"},                          \
		[EV_CORE_RECOVERY] = {(recovery) | ANY_THREAD, "INT_MISC.RECOVERY_CYCLES_ANY"}

#define BEFORE_SKYLAKE(executed, first, second, third)                                             \
	SHARED_EVENTS(0x30d | CMASK(1)),                                                           \
		[EV_MEMORY_STALLS] =                                                               \
			{0x6a3 | CMASK(6),                                                         \
			 "CYCLE_ACTIVITY.STALLS_LDM_PENDING CYCLE_ACTIVITY.STALLS_MEM_ANY", 4},    \
		[EV_STALLS] = {0x4a3 | CMASK(4),                                                   \
			       "CYCLE_ACTIVITY.CYCLES_NO_EXECUTE CYCLE_ACTIVITY.STALLS_TOTAL", 4}, \
		[EV_STORE_STALLS] = {0x8a2, "RESOURCE_STALLS.SB"},                                 \
		[EV_MICROCODE] = {0x3079, "IDQ.MS_UOPS"},                                          \
		[EV_SCHEDULER_EMPTY] = {0x15e, "RS_EVENTS.EMPTY_CYCLES"},                          \
		[EV_EXECUTED_1] = {(executed) | CMASK(1), (first)},                                \
		[EV_EXECUTED_2] = {(executed) | CMASK(2), (second)},                               \
		[EV_EXECUTED_3] = {(executed) | CMASK(3), (third)}

static const struct td_encoding haswell_events[TD_EVENTS] = {
	BEFORE_SKYLAKE(0x2b1, "UOPS_EXECUTED.CORE,cmask=1", "UOPS_EXECUTED.CORE,cmask=2",
		       "UOPS_EXECUTED.CORE,cmask=3"),
};

static const struct td_encoding broadwell_events[TD_EVENTS] = {
	BEFORE_SKYLAKE(0x1b1, "UOPS_EXECUTED.CYCLES_GE_1_UOP_EXEC",
		       "UOPS_EXECUTED.CYCLES_GE_2_UOPS_EXEC",
		       "UOPS_EXECUTED.CYCLES_GE_3_UOPS_EXEC"),
};

static const struct td_encoding skylake_events[TD_EVENTS] = {
	SHARED_EVENTS(0x10d),
	[EV_MEMORY_STALLS] = {0x14a3 | CMASK(20), "CYCLE_ACTIVITY.STALLS_MEM_ANY", 4},
	[EV_STALLS] = {0x4a3 | CMASK(4), "CYCLE_ACTIVITY.STALLS_TOTAL"},
	[EV_STORE_STALLS] = {0x40a6, "EXE_ACTIVITY.BOUND_ON_STORES"},
	[EV_ONE_PORT] = {0x2a6, "EXE_ACTIVITY.1_PORTS_UTIL"},
	[EV_TWO_PORTS] = {0x4a6, "EXE_ACTIVITY.2_PORTS_UTIL"},
	[EV_FUSED] = {0x4c2, "UOPS_RETIRED.MACRO_FUSED"},
};

static double count_slots(const struct td_counts *counts)
{
	if (HAS(SLOTS))
		return N(SLOTS);
	if (HAS(CORE_CYCLES))
		return 4 * N(CORE_CYCLES) / 2;
	/* A thread has all of its cycles alone, and half of those that it shares. */
	if (HAS(ALONE))
		return 4 * N(CYCLES) / 2 * (1 + N(ALONE) / N(REFERENCE));
	return 4 * N(CYCLES);
}

static double count_recovery_slots(const struct td_counts *counts)
{
	if (HAS(RECOVERY_SLOTS))
		return N(RECOVERY_SLOTS);
	return HAS(RECOVERY) && !HAS(CORE_CYCLES) ? 4 * N(RECOVERY) : 4 * N(CORE_RECOVERY) / 2;
}

static void shared_nodes(const struct td_counts *counts, struct td_shares *shares)
{
	double slots = shares->slots = count_slots(counts);

	shares->approximate = HAS(ALONE) && !HAS(CORE_CYCLES);
	shares->of[TD_RETIRING] = N(RETIRED) / slots;
	shares->of[TD_FRONTEND_BOUND] = N(FRONTEND) / slots;
	shares->of[TD_BAD_SPECULATION] =
		(N(ISSUED) - N(RETIRED) + count_recovery_slots(counts)) / slots;
	take_remainder(shares, TD_BACKEND_BOUND);
	split(shares, TD_FETCH_LATENCY, 4 * N(EMPTY_CYCLES) / slots);
	split_bad_speculation(counts, shares);
}

static void skylake(const struct td_uarch *uarch, const struct td_counts *counts,
		    struct td_shares *shares)
{
	shared_nodes(counts, shares);
	split_backend_by_ports(counts, shares);
	split(shares, TD_HEAVY_OPERATIONS,
	      (N(RETIRED) + N(FUSED) - N(INSTRUCTIONS)) / shares->slots);
}

static double at_most(double count, double limit)
{
	return count > limit ? limit : count;
}

static void before_skylake(const struct td_uarch *uarch, const struct td_counts *counts,
			   struct td_shares *shares)
{
	double memory = N(MEMORY_STALLS), stalls = N(STALLS);
	double few_executed =
		N(EXECUTED_1) - (N(INSTRUCTIONS) > 1.8 * N(CYCLES) ? N(EXECUTED_3) : N(EXECUTED_2));

	shared_nodes(counts, shares);
	if (uarch == &td_haswell) {
		memory = at_most(memory, N(CYCLES));
		stalls = at_most(stalls, N(CYCLES));
		/* Haswell counts executed operations by core. */
		few_executed /= HAS(ALONE) || HAS(CORE_CYCLES) ? 2 : 1;
		split(shares, TD_FETCH_LATENCY,
		      4 * at_most(N(EMPTY_CYCLES), N(CYCLES)) / shares->slots);
	}
	if (shares->of[TD_FETCH_LATENCY] > 0.1)
		stalls -= N(SCHEDULER_EMPTY);
	split_by(shares, TD_MEMORY_BOUND, memory + N(STORE_STALLS),
		 stalls + few_executed + N(STORE_STALLS));
	split(shares, TD_HEAVY_OPERATIONS,
	      fraction(N(RETIRED), N(ISSUED)) * N(MICROCODE) / shares->slots);
}

#define SHARED_TRAITS                                                                              \
	.width = 4, .general = 8, .fixed = EV(CYCLES) | EV(CORE_CYCLES) | EV(INSTRUCTIONS),        \
	.level1 = EV(RETIRED) | EV(ISSUED) | EV(FRONTEND) | EV(RECOVERY),                          \
	.with_smt = EV(ALONE) | EV(REFERENCE)

#define SHARED_LEVEL2                                                                              \
	(EV(CYCLES) | EV(INSTRUCTIONS) | EV(EMPTY_CYCLES) | EV(MISPREDICTS) | EV(MACHINE_CLEARS) | \
	 EV(MEMORY_STALLS) | EV(STALLS) | EV(STORE_STALLS))

#define LEVEL2_BEFORE_SKYLAKE                                                                      \
	(SHARED_LEVEL2 | EV(EXECUTED_1) | EV(EXECUTED_2) | EV(EXECUTED_3) | EV(SCHEDULER_EMPTY) |  \
	 EV(MICROCODE))

const struct td_uarch td_haswell = {
	.name = "haswell",
	.title = "Haswell",
	SHARED_TRAITS,
	.events = haswell_events,
	.level2 = LEVEL2_BEFORE_SKYLAKE,
	.formula = before_skylake,
};

const struct td_uarch td_broadwell = {
	.name = "broadwell",
	.title = "Broadwell",
	SHARED_TRAITS,
	.events = broadwell_events,
	.level2 = LEVEL2_BEFORE_SKYLAKE,
	.formula = before_skylake,
};

const struct td_uarch td_skylake = {
	.name = "skylake",
	.title = "Skylake",
	SHARED_TRAITS,
	.events = skylake_events,
	.level2 = SHARED_LEVEL2 | EV(ONE_PORT) | EV(TWO_PORTS) | EV(FUSED),
	.formula = skylake,
};
