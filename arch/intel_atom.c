/* E-cores: one thread a core, and an event for each category. */
#include "arch/formula.h"

#define ATOM_EVENTS(retiring, bad_speculation, frontend, backend, machine_clears)                  \
	INTEL_CLOCKS,                                                                              \
		[EV_RETIRED] = {retiring,                                                          \
				"TOPDOWN_RETIRING.ALL TOPDOWN_RETIRING.ALL_P topdown-retiring"},   \
		[EV_WASTED] = {bad_speculation, "TOPDOWN_BAD_SPECULATION.ALL "                     \
						"TOPDOWN_BAD_SPECULATION.ALL_P topdown-bad-spec"}, \
		[EV_FRONTEND] = {frontend,                                                         \
				 "TOPDOWN_FE_BOUND.ALL TOPDOWN_FE_BOUND.ALL_P topdown-fe-bound"},  \
		[EV_BACKEND] = {backend,                                                           \
				"TOPDOWN_BE_BOUND.ALL TOPDOWN_BE_BOUND.ALL_P topdown-be-bound"},   \
		[EV_LATENCY_SLOTS] = {0x7271, "TOPDOWN_FE_BOUND.FRONTEND_LATENCY"},                \
		[EV_BANDWIDTH_SLOTS] = {0x8d71, "TOPDOWN_FE_BOUND.FRONTEND_BANDWIDTH"},            \
		[EV_MISPREDICT_SLOTS] = {0x473, "TOPDOWN_BAD_SPECULATION.MISPREDICT"},             \
		[EV_CLEAR_SLOTS] = {machine_clears, "TOPDOWN_BAD_SPECULATION.MACHINE_CLEARS"},     \
		[EV_CORE_SLOTS] = {0x174, "TOPDOWN_BE_BOUND.ALLOC_RESTRICTIONS"}

static const struct td_encoding tremont_events[TD_EVENTS] = {
	ATOM_EVENTS(0xc2, 0x673, 0x71, 0x74, 0x273)};
static const struct td_encoding gracemont_events[TD_EVENTS] = {
	ATOM_EVENTS(0xc2, 0x73, 0x71, 0x74, 0x373)};
static const struct td_encoding crestmont_events[TD_EVENTS] = {
	ATOM_EVENTS(0x72, 0x73, 0x71, 0x74, 0x373)};
static const struct td_encoding skymont_events[TD_EVENTS] = {
	ATOM_EVENTS(0x2c2, 0x73, 0x19c, 0x2a4, 0x373)};

/* The backend's other child mixes memory with other resources, so memory bound is not given. */
static void atom(const struct td_uarch *uarch, const struct td_counts *counts,
		 struct td_shares *shares)
{
	double slots = shares->slots = uarch->width * N(CYCLES);

	shares->of[TD_RETIRING] = N(RETIRED) / slots;
	shares->of[TD_FRONTEND_BOUND] = N(FRONTEND) / slots;
	shares->of[TD_BACKEND_BOUND] = N(BACKEND) / slots;
	if (uarch->level1 & EV(WASTED))
		shares->of[TD_BAD_SPECULATION] = N(WASTED) / slots;
	else
		take_remainder(shares, TD_BAD_SPECULATION);
	split(shares, TD_FETCH_LATENCY, N(LATENCY_SLOTS) / slots);
	split(shares, TD_BRANCH_MISPREDICTS, N(MISPREDICT_SLOTS) / slots);
	if (HAS(BANDWIDTH_SLOTS))
		shares->of[TD_FETCH_BANDWIDTH] = N(BANDWIDTH_SLOTS) / slots;
	if (HAS(CLEAR_SLOTS))
		shares->of[TD_MACHINE_CLEARS] = N(CLEAR_SLOTS) / slots;
	shares->of[TD_CORE_BOUND] = N(CORE_SLOTS) / slots;
}

#define ATOM(id, label, slots_a_cycle, counters, more_level1)                                      \
	const struct td_uarch td_##id = {                                                          \
		.name = #id,                                                                       \
		.title = (label),                                                                  \
		.width = (slots_a_cycle),                                                          \
		.general = (counters),                                                             \
		.fixed = EV(CYCLES) | EV(INSTRUCTIONS),                                            \
		.events = id##_events,                                                             \
		.level1 = EV(RETIRED) | EV(FRONTEND) | EV(BACKEND) | (more_level1),                \
		.level2 = EV(LATENCY_SLOTS) | EV(MISPREDICT_SLOTS) | EV(CORE_SLOTS),               \
		.formula = atom,                                                                   \
	}

ATOM(tremont, "Tremont", 4, 4, EV(WASTED));
ATOM(gracemont, "Gracemont", 5, 6, 0);
ATOM(crestmont, "Crestmont", 6, 8, EV(WASTED));
ATOM(skymont, "Skymont", 8, 8, EV(WASTED));
