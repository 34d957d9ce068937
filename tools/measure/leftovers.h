/*
 * A thread that is switched out just after a reset, with no user code run since, gets no restore
 * (icl_set_topdown_event_period), and goes on with the slots and PERF_METRICS that another left.
 * Its cycles give that away. Such a stretch gets the slots of its cycles, in the mix before it.
 */
#ifndef TOOLS_MEASURE_LEFTOVERS_H
#define TOOLS_MEASURE_LEFTOVERS_H

#include "topdown/group.h"

struct leftovers {
	td_event_set events;
	unsigned width; /* 0 if it is unknown, and nothing can be told */
	struct td_group_values last;
	double mix[TD_MAX_GROUP_EVENTS];    /* of the last sound stretch, by its slots */
	double excess[TD_MAX_GROUP_EVENTS]; /* yet to be taken out */
};

/* Ends a stretch. Returns the slots whose mix had to be assumed. */
double leftovers_find(struct leftovers *leftovers, const struct td_group_values *now);

/* Takes them out of the differences of a group's values. */
void leftovers_remove(struct leftovers *leftovers, uint64_t *differences);

#endif
