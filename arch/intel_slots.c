/* Ice Lake and every later P-core: slots are counted, and PERF_METRICS splits them. */
#include "arch/formula.h"

#define METRIC_EVENTS                                                                              \
	INTEL_CLOCKS, [EV_METRIC_RETIRING] = {0x8000, "topdown-retiring PERF_METRICS.RETIRING"},   \
		      [EV_METRIC_BAD_SPECULATION] =                                                \
			      {0x8100, "topdown-bad-spec PERF_METRICS.BAD_SPECULATION"},           \
		      [EV_METRIC_FRONTEND] = {0x8200,                                              \
					      "topdown-fe-bound PERF_METRICS.FRONTEND_BOUND"},     \
		      [EV_METRIC_BACKEND] = {0x8300,                                               \
					     "topdown-be-bound PERF_METRICS.BACKEND_BOUND"},       \
		      [EV_SLOTS] = {0x1a4, "TOPDOWN.SLOTS_P TOPDOWN.SLOTS slots"}

#define LEVEL2_METRIC_EVENTS                                                                       \
	[EV_METRIC_HEAVY] = {0x8400, "topdown-heavy-ops PERF_METRICS.HEAVY_OPERATIONS"},           \
	[EV_METRIC_MISPREDICTS] = {0x8500,                                                         \
				   "topdown-br-mispredict PERF_METRICS.BRANCH_MISPREDICTS"},       \
	[EV_METRIC_FETCH_LATENCY] = {0x8600, "topdown-fetch-lat PERF_METRICS.FETCH_LATENCY"},      \
	[EV_METRIC_MEMORY] = {0x8700, "topdown-mem-bound PERF_METRICS.MEMORY_BOUND"}

#define LEVEL1_EVENTS                                                                              \
	[EV_RETIRED] = {0x2c2, "UOPS_RETIRED.SLOTS"},                                              \
	[EV_FRONTEND] = {0x19c, "IDQ_BUBBLES.CORE IDQ_UOPS_NOT_DELIVERED.CORE"},                   \
	[EV_BACKEND] = {0x2a4, "TOPDOWN.BACKEND_BOUND_SLOTS"}

#define COVE_EVENTS                                                                                \
	METRIC_EVENTS, LEVEL2_METRIC_EVENTS,                                                       \
		LEVEL1_EVENTS, [EV_HEAVY] = {0x1c2, "UOPS_RETIRED.HEAVY"},                         \
			       [EV_MISPREDICT_SLOTS] = {0x8a4, "TOPDOWN.BR_MISPREDICT_SLOTS", 1},  \
			       [EV_MEMORY_SLOTS] = {0x10a4, "TOPDOWN.MEMORY_BOUND_SLOTS"}

static const struct td_encoding icelake_events[TD_EVENTS] = {
	METRIC_EVENTS,
	LEVEL1_EVENTS,
	INTEL_FLUSHES,
	[EV_DROPPED] = {0x100d, "INT_MISC.UOP_DROPPING"},
	[EV_CLEARS] = {0x104010d, "INT_MISC.CLEARS_COUNT INT_MISC.RECOVERY_CYCLES,cmask=1,edge"},
	[EV_EMPTY_CYCLES] = {0x19c | CMASK(5), "IDQ_UOPS_NOT_DELIVERED.CYCLES_0_UOPS_DELIV.CORE"},
	[EV_MEMORY_STALLS] = {0x14a3 | CMASK(20), "CYCLE_ACTIVITY.STALLS_MEM_ANY"},
	[EV_STALLS] = {0x4a3 | CMASK(4), "CYCLE_ACTIVITY.STALLS_TOTAL"},
	[EV_STORE_STALLS] = {0x40a6 | CMASK(2), "EXE_ACTIVITY.BOUND_ON_STORES"},
	[EV_ONE_PORT] = {0x2a6, "EXE_ACTIVITY.1_PORTS_UTIL"},
	[EV_TWO_PORTS] = {0x4a6, "EXE_ACTIVITY.2_PORTS_UTIL"},
	[EV_ISSUED] = {0x10e, "UOPS_ISSUED.ANY"},
	[EV_MICROCODE] = {0x3079, "IDQ.MS_UOPS", 4},
	[EV_DECODER0] = {0x156, "UOPS_DECODED.DEC0", 4},
	[EV_DECODER0_CYCLES] = {0x156 | CMASK(1), "UOPS_DECODED.DEC0,cmask=1", 4},
	[EV_DECODED] = {0x479, "IDQ.MITE_UOPS", 4},
};

static const struct td_encoding golden_cove_events[TD_EVENTS] = {
	COVE_EVENTS,
	[EV_DROPPED] = {0x10ad, "INT_MISC.UOP_DROPPING"},
	[EV_EMPTY_CYCLES] = {0x19c | CMASK(6), "IDQ_BUBBLES.CYCLES_0_UOPS_DELIV.CORE "
					       "IDQ_UOPS_NOT_DELIVERED.CYCLES_0_UOPS_DELIV.CORE"},
};

static const struct td_encoding lion_cove_events[TD_EVENTS] = {
	COVE_EVENTS,
	[EV_EMPTY_CYCLES] = {0x49c, "IDQ_BUBBLES.FETCH_LATENCY"},
};

static const struct td_encoding metric_events[TD_EVENTS] = {METRIC_EVENTS, LEVEL2_METRIC_EVENTS};

/* A byte's share where PERF_METRICS was read, else `count` of the slots. */
static double share(const struct td_counts *counts, const struct td_shares *shares,
		    enum td_event metric, double count)
{
	/* The bytes are rounded one by one, so only their own sum makes them a whole. */
	double whole = N(METRIC_RETIRING) + N(METRIC_BAD_SPECULATION) + N(METRIC_FRONTEND) +
		       N(METRIC_BACKEND);

	if (counts->planned & TD_BIT(metric))
		return counts->of[metric] / (isnan(whole) ? shares->slots : whole);
	return count / shares->slots;
}

static void level1(const struct td_uarch *uarch, const struct td_counts *counts,
		   struct td_shares *shares)
{
	shares->slots = HAS(SLOTS) ? N(SLOTS) : uarch->width * N(CYCLES);
	shares->approximate = !HAS(SLOTS);
	shares->of[TD_RETIRING] = share(counts, shares, EV_METRIC_RETIRING, N(RETIRED));
	shares->of[TD_FRONTEND_BOUND] = share(counts, shares, EV_METRIC_FRONTEND, N(FRONTEND)) -
					or_zero(N(DROPPED)) / shares->slots;
	shares->of[TD_BACKEND_BOUND] = share(counts, shares, EV_METRIC_BACKEND, N(BACKEND)) +
				       uarch->width * or_zero(N(CLEARS)) / shares->slots;
	take_remainder(shares, TD_BAD_SPECULATION);
}

static void icelake(const struct td_uarch *uarch, const struct td_counts *counts,
		    struct td_shares *shares)
{
	level1(uarch, counts, shares);
	split(shares, TD_FETCH_LATENCY,
	      (uarch->width * N(EMPTY_CYCLES) - or_zero(N(DROPPED))) / shares->slots);
	split_bad_speculation(counts, shares);
	split_backend_by_ports(counts, shares);

	double microcoded = fraction(N(RETIRED), N(ISSUED)) * N(MICROCODE) / shares->slots;
	double few_uops = fraction(N(DECODER0) - N(DECODER0_CYCLES), N(DECODED));

	split(shares, TD_HEAVY_OPERATIONS, microcoded + shares->of[TD_RETIRING] * few_uops);
}

static void golden_cove(const struct td_uarch *uarch, const struct td_counts *counts,
			struct td_shares *shares)
{
	/* Lion Cove has one thread a core, and its event is a part of the cycles. */
	double latency = uarch->width * N(EMPTY_CYCLES);

	level1(uarch, counts, shares);
	split(shares, TD_FETCH_LATENCY,
	      share(counts, shares, EV_METRIC_FETCH_LATENCY, latency) -
		      or_zero(N(DROPPED)) / shares->slots);
	split(shares, TD_HEAVY_OPERATIONS, share(counts, shares, EV_METRIC_HEAVY, N(HEAVY)));
	split(shares, TD_BRANCH_MISPREDICTS,
	      share(counts, shares, EV_METRIC_MISPREDICTS, N(MISPREDICT_SLOTS)));
	split(shares, TD_MEMORY_BOUND, share(counts, shares, EV_METRIC_MEMORY, N(MEMORY_SLOTS)));
}

#define SHARED_TRAITS .general = 8, .fixed = EV(CYCLES) | EV(INSTRUCTIONS)
#define LEVEL1 (EV(RETIRED) | EV(FRONTEND) | EV(BACKEND))
#define COVE_LEVEL2 (EV(HEAVY) | EV(MISPREDICT_SLOTS) | EV(EMPTY_CYCLES) | EV(MEMORY_SLOTS))

const struct td_uarch td_icelake = {
	.name = "icelake",
	.title = "Ice Lake",
	.width = 5,
	SHARED_TRAITS,
	.events = icelake_events,
	.level1 = LEVEL1,
	.corrections = EV(DROPPED) | EV(CLEARS),
	.level2 = EV(RETIRED) | EV(ISSUED) | EV(MISPREDICTS) | EV(MACHINE_CLEARS) |
		  EV(EMPTY_CYCLES) | EV(MEMORY_STALLS) | EV(STALLS) | EV(STORE_STALLS) |
		  EV(ONE_PORT) | EV(TWO_PORTS) | EV(MICROCODE) | EV(DECODER0) |
		  EV(DECODER0_CYCLES) | EV(DECODED),
	.formula = icelake,
};

const struct td_uarch td_sapphirerapids = {
	.name = "sapphirerapids",
	.title = "Golden Cove",
	.width = 6,
	SHARED_TRAITS,
	.events = golden_cove_events,
	.level1 = LEVEL1,
	.corrections = EV(DROPPED),
	.level2 = COVE_LEVEL2,
	.formula = golden_cove,
};

const struct td_uarch td_lioncove = {
	.name = "lioncove",
	.title = "Lion Cove",
	.width = 8,
	SHARED_TRAITS,
	.events = lion_cove_events,
	.level1 = LEVEL1,
	.level2 = COVE_LEVEL2,
	.formula = golden_cove,
};

/* Any core with PERF_METRICS whose general events we do not know. */
const struct td_uarch td_perf_metrics = {
	.name = "perf-metrics",
	.title = "a core with PERF_METRICS",
	SHARED_TRAITS,
	.events = metric_events,
	.formula = golden_cove,
};
