#include "tools/measure/leftovers.h"
#include <math.h>

#define AFFECTED (EV(SLOTS) | TD_ALL_METRICS)

double leftovers_find(struct leftovers *leftovers, const struct td_group_values *now)
{
	const uint64_t *before = leftovers->last.values;
	int at_cycles = td_event_position(leftovers->events, EV_CYCLES);

	if (!leftovers->width || !(leftovers->events & EV(CYCLES)) || now->values[0] <= before[0])
		return 0;

	double slots = (double)(now->values[0] - before[0]);
	double most = leftovers->width * (double)(now->values[at_cycles] - before[at_cycles]);
	/* The counters are not read at one instant. */
	bool sound = slots <= 1.02 * most + 10000, has_mix = leftovers->mix[0] > 0;

	for_each_bit(event, leftovers->events & AFFECTED) {
		int at = td_event_position(leftovers->events, event);
		double counted = (double)(now->values[at] - before[at]);

		if (sound || !has_mix)
			leftovers->mix[at] = counted / slots;
		if (!sound)
			leftovers->excess[at] += counted - leftovers->mix[at] * most;
	}
	leftovers->last = *now;
	return sound ? 0 : most;
}

void leftovers_remove(struct leftovers *leftovers, uint64_t *differences)
{
	for_each_bit(event, leftovers->events & AFFECTED) {
		int at = td_event_position(leftovers->events, event);
		double taken = fmin(leftovers->excess[at], (double)differences[at]);

		differences[at] -= (int64_t)taken;
		leftovers->excess[at] -= taken;
	}
}
