/* A source that counts slots by node itself: the pipeline model, or a run that kept only shares. */
#include "arch/formula.h"

static const struct td_encoding no_events[TD_EVENTS];

static void add_up(const struct td_uarch *uarch, const struct td_counts *counts,
		   struct td_shares *shares)
{
	static const enum td_event level1[TD_LEVEL1_NODES] = {EV_RETIRED, EV_WASTED, EV_FRONTEND,
							      EV_BACKEND, EV_SMT};
	const double *leaves = &counts->of[EV_LIGHT];
	double sum = 0;

	for (int leaf = 0; leaf < TD_LEAVES; leaf++)
		sum += leaves[leaf];
	shares->slots = HAS(SLOTS) ? N(SLOTS) : sum;
	for (int leaf = 0; leaf < TD_LEAVES; leaf++)
		shares->of[TD_LEVEL1_NODES + leaf] = leaves[leaf] / shares->slots;
	for (int node = 0; node < TD_LEVEL1_NODES; node++) {
		if (counts->planned & TD_BIT(level1[node]))
			shares->of[node] = counts->of[level1[node]] / shares->slots;
		else if (node < TD_PARENTS)
			shares->of[node] = shares->of[td_first_child(node)] +
					   shares->of[td_first_child(node) + 1];
	}
}

const struct td_uarch td_leaf_slots = {
	.name = "slots-by-node",
	.title = "slots by node",
	.events = no_events,
	.level1 = TD_BITS(EV_LIGHT, TD_LEAVES),
	.formula = add_up,
};
