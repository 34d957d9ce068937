/* Turns the groups of a span into slots by node, which add up across spans and processors. */
#include "topdown/breakdown.h"
#include <math.h>

/* An event that saw less of the work than this says nothing of the rest. Cycles always do. */
#define LEAST_SEEN 0.05

/* The groups of a span that share a core type and a method. */
struct pooled {
	const struct td_uarch *uarch;
	struct td_counts counts;
	double running, rounding;
	double level1_seen; /* the part of the work that the least counted level-1 event saw */
};

static bool pool_together(const struct td_reading *a, const struct td_reading *b)
{
	return a->core == b->core && !(a->events & TD_ALL_METRICS) == !(b->events & TD_ALL_METRICS);
}

/*
 * Every group is led by slots or cycles. An event that only some groups hold is scaled by their
 * leaders, not by time, so that it stays in step with the slots that it is divided by.
 */
static void pool(const struct td_span *span, const struct td_reading *first, struct pooled *pooled)
{
	double seen[TD_EVENTS] = {0}, all = 0;
	struct td_counts *counts = &pooled->counts;

	*pooled = (struct pooled){first->uarch, .level1_seen = 1};
	for (const struct td_reading *group = span->readings; group < span->readings + span->count;
	     group++) {
		const uint64_t *value = group->values;

		if (!pool_together(group, first))
			continue;
		for_each_bit(event, group->events) {
			counts->of[event] += (double)*value++;
			seen[event] += (double)group->values[0];
		}
		all += (double)group->values[0];
		counts->planned |= group->events;

		pooled->running += (double)group->running;
		pooled->rounding += group->rounding;
	}

	td_event_set level1 = pooled->uarch->level1 | pooled->uarch->with_smt;

	for (int event = 0; event < TD_EVENTS; event++) {
		if (!(counts->planned & TD_BIT(event)) ||
		    (event != EV_CYCLES && seen[event] < LEAST_SEEN * all) ||
		    (seen[event] == 0 && all > 0))
			counts->of[event] = NAN;
		else if (seen[event] < all)
			counts->of[event] *= all / seen[event];
		if (level1 & TD_BIT(event) && !(counts->planned & TD_ALL_METRICS) &&
		    seen[event] > 0 && seen[event] / all < pooled->level1_seen)
			pooled->level1_seen = seen[event] / all;
	}
}

static void add_part(struct td_part *part, double amount, double slots)
{
	if (isfinite(amount)) {
		part->amount += amount;
		part->known += slots;
	}
}

static void add_pooled(struct td_sum *sum, const struct pooled *pooled, double scale)
{
	const double *count = pooled->counts.of;
	struct td_shares shares;

	td_uarch_apply(pooled->uarch, &pooled->counts, &shares);
	if (!(shares.slots > 0)) {
		sum->missed |= pooled->running > 0 && isnan(shares.slots);
		return;
	}

	double slots = shares.slots * scale, most = pooled->uarch->width * count[EV_CYCLES] * scale;

	/* After a reset the kernel can let a thread go on with another's PERF_METRICS and slots. */
	if (pooled->counts.planned & TD_ALL_METRICS && pooled->rounding > 0 && most > 0 &&
	    slots > 1.02 * most) {
		sum->rounding += (slots - most) * most / slots;
		slots = most;
	}

	sum->slots += slots;
	sum->rounding += pooled->rounding * slots / shares.slots;
	sum->approximate |= shares.approximate;
	for (int node = 0; node < TD_NODES; node++)
		add_part(&sum->nodes[node], shares.of[node] * slots, slots);
	add_part(&sum->tallies[TD_CYCLES], count[EV_CYCLES] * scale, slots);
	add_part(&sum->tallies[TD_INSTRUCTIONS], count[EV_INSTRUCTIONS] * scale, slots);
	for (int extra = 0; extra < TD_MAX_EXTRAS; extra++)
		add_part(&sum->tallies[TD_FIRST_EXTRA + extra], count[EV_EXTRA + extra] * scale,
			 slots);
}

static bool first_of_its_pool(const struct td_span *span, unsigned i)
{
	for (unsigned earlier = 0; earlier < i; earlier++)
		if (pool_together(&span->readings[earlier], &span->readings[i]))
			return false;
	return true;
}

void td_sum_span(struct td_sum *sum, const struct td_span *span, int core)
{
	double enabled = (double)span->enabled, running = 0;

	for (unsigned i = 0; i < span->count; i++)
		running += (double)span->readings[i].running;
	if (running == 0) {
		sum->enabled += enabled;
		sum->lost += span->hybrid ? 0 : enabled;
		return;
	}

	/* Groups that ran side by side counted the same work twice, so this may be below 1. */
	double stretch = enabled / running, scale = span->hybrid && stretch > 1 ? 1 : stretch;

	for (unsigned i = 0; i < span->count; i++) {
		unsigned own = span->readings[i].core;
		struct pooled pooled;

		if ((core != TD_ALL_CORES && own != (unsigned)core) || !first_of_its_pool(span, i))
			continue;
		pool(span, &span->readings[i], &pooled);
		sum->enabled += pooled.running * stretch;
		sum->counted += pooled.running * (stretch < 1 ? stretch : 1) * pooled.level1_seen;
		add_pooled(sum, &pooled, scale);
	}
}

void td_sum_merge(struct td_sum *sum, const struct td_sum *more)
{
	sum->slots += more->slots;
	sum->rounding += more->rounding;
	sum->enabled += more->enabled;
	sum->counted += more->counted;
	sum->lost += more->lost;
	sum->approximate |= more->approximate;
	sum->missed |= more->missed;
	for (int node = 0; node < TD_NODES; node++)
		add_part(&sum->nodes[node], more->nodes[node].amount, more->nodes[node].known);
	for (int tally = 0; tally < TD_TALLIES; tally++)
		add_part(&sum->tallies[tally], more->tallies[tally].amount,
			 more->tallies[tally].known);
}
