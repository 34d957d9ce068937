/* What the formulas are written with. Each has its counts in `counts`. */
#ifndef ARCH_FORMULA_H
#define ARCH_FORMULA_H

#include "arch/uarch.h"
#include <math.h>

#define N(id) (counts->of[EV_##id])
#define HAS(id) ((counts->planned & EV(id)) != 0)

#define CMASK(n) ((uint64_t)(n) << 24)

#define INTEL_CLOCKS                                                                               \
	[EV_CYCLES] = {0x3c, "CPU_CLK_UNHALTED.THREAD CPU_CLK_UNHALTED.THREAD_P "                  \
			     "CPU_CLK_UNHALTED.CORE CPU_CLK_UNHALTED.CORE_P cycles cpu-cycles"},   \
	[EV_INSTRUCTIONS] = {0xc0, "INST_RETIRED.ANY INST_RETIRED.ANY_P instructions"}

#define INTEL_FLUSHES                                                                              \
	[EV_MISPREDICTS] = {0xc5, "BR_MISP_RETIRED.ALL_BRANCHES branch-misses"},                   \
	[EV_MACHINE_CLEARS] = {0x10401c3, "MACHINE_CLEARS.COUNT"}

static inline double or_zero(double correction)
{
	return isnan(correction) ? 0 : correction;
}

/* `part` of `whole`, where nothing of nothing is nothing. */
static inline double fraction(double part, double whole)
{
	return part == 0 && whole == 0 ? 0 : part / whole;
}

/* Sets one child, and its sibling to what is left of their parent. */
static inline void split(struct td_shares *shares, enum td_node child, double share)
{
	shares->of[child] = share;
	shares->of[td_sibling(child)] = shares->of[td_parent(child)] - share;
}

/* The same, for a child that is `part` of `whole` of its parent. */
static inline void split_by(struct td_shares *shares, enum td_node child, double part, double whole)
{
	double parent = shares->of[td_parent(child)];

	/* With no evidence either way, only a parent of next to nothing can be split. */
	split(shares, child, whole == 0 && parent > 0.005 ? NAN : parent * fraction(part, whole));
}

static inline void take_remainder(struct td_shares *shares, enum td_node node)
{
	double rest = 1;

	for (int other = 0; other < TD_PARENTS; other++)
		rest -= other == (int)node ? 0 : shares->of[other];
	shares->of[node] = rest;
}

static inline void split_bad_speculation(const struct td_counts *counts, struct td_shares *shares)
{
	split_by(shares, TD_BRANCH_MISPREDICTS, N(MISPREDICTS), N(MISPREDICTS) + N(MACHINE_CLEARS));
}

/* From Skylake to Rocket Lake. */
static inline void split_backend_by_ports(const struct td_counts *counts, struct td_shares *shares)
{
	split_by(shares, TD_MEMORY_BOUND, N(MEMORY_STALLS) + N(STORE_STALLS),
		 N(STALLS) + N(ONE_PORT) + shares->of[TD_RETIRING] * N(TWO_PORTS) +
			 N(STORE_STALLS));
}

#endif
