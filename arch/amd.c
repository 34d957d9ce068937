/* Zen 4 and Zen 5, where slots taken by the other thread are a fifth category. */
#include "arch/formula.h"

#define AMD(event, umask) ((uint64_t)((event) >> 8) << 32 | (umask) << 8 | ((event)&0xff))

#define ZEN_EVENTS(width)                                                                          \
	[EV_CYCLES] = {0x76, "ls_not_halted_cyc cycles cpu-cycles"},                               \
	[EV_INSTRUCTIONS] = {0xc0, "ex_ret_instr instructions"},                                   \
	[EV_RETIRED] = {0xc1, "ex_ret_ops"}, [EV_ISSUED] = {0x7aa, "de_src_op_disp.all"},          \
	[EV_FRONTEND] = {AMD(0x1a0, 0x01), "de_no_dispatch_per_slot.no_ops_from_frontend"},        \
	[EV_BACKEND] = {AMD(0x1a0, 0x1e), "de_no_dispatch_per_slot.backend_stalls"},               \
	[EV_SMT] = {AMD(0x1a0, 0x60), "de_no_dispatch_per_slot.smt_contention"},                   \
	[EV_EMPTY_CYCLES] = {AMD(0x1a0, 0x01) | CMASK(width),                                      \
			     "de_no_dispatch_per_slot.no_ops_from_frontend,cmask=" #width},        \
	[EV_MISPREDICTS] = {0xc3, "ex_ret_brn_misp branch-misses"},                                \
	[EV_MEMORY_STALLS] = {0xa2d6, "ex_no_retire.load_not_complete"},                           \
	[EV_STALLS] = {0x2d6, "ex_no_retire.not_complete"},                                        \
	[EV_MICROCODE] = {AMD(0x1c2, 0), "ex_ret_ucode_ops"}

static const struct td_encoding zen4_events[TD_EVENTS] = {
	ZEN_EVENTS(6),
	[EV_MACHINE_CLEARS] = {0x96, "resyncs_or_nc_redirects"},
};

static const struct td_encoding zen5_events[TD_EVENTS] = {
	ZEN_EVENTS(8),
	[EV_MACHINE_CLEARS] = {0x19f, "bp_redirects.resync"},
};

static void zen(const struct td_uarch *uarch, const struct td_counts *counts,
		struct td_shares *shares)
{
	double slots = shares->slots = uarch->width * N(CYCLES);
	double *of = shares->of;

	of[TD_RETIRING] = N(RETIRED) / slots;
	of[TD_BAD_SPECULATION] = (N(ISSUED) - N(RETIRED)) / slots;
	of[TD_FRONTEND_BOUND] = N(FRONTEND) / slots;
	of[TD_BACKEND_BOUND] = N(BACKEND) / slots;
	/* The watchdog leaves five counters, and a slot that is none of the four is the sibling's.
	 */
	if (HAS(SMT))
		of[TD_SMT_CONTENTION] = N(SMT) / slots;
	else
		take_remainder(shares, TD_SMT_CONTENTION);
	split(shares, TD_FETCH_LATENCY, uarch->width * N(EMPTY_CYCLES) / slots);
	split_bad_speculation(counts, shares);
	split_by(shares, TD_MEMORY_BOUND, N(MEMORY_STALLS), N(STALLS));
	split(shares, TD_HEAVY_OPERATIONS, N(MICROCODE) / slots);
}

#define ZEN(id, label, slots_a_cycle)                                                              \
	const struct td_uarch td_##id = {                                                          \
		.name = #id,                                                                       \
		.title = (label),                                                                  \
		.width = (slots_a_cycle),                                                          \
		.general = 6,                                                                      \
		.events = id##_events,                                                             \
		.level1 = EV(RETIRED) | EV(ISSUED) | EV(FRONTEND) | EV(BACKEND),                   \
		.level2 = EV(EMPTY_CYCLES) | EV(MISPREDICTS) | EV(MACHINE_CLEARS) |                \
			  EV(MEMORY_STALLS) | EV(STALLS) | EV(MICROCODE),                          \
		.formula = zen,                                                                    \
	}

ZEN(zen4, "Zen 4", 6);
ZEN(zen5, "Zen 5", 8);
