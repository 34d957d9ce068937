/* Samples. Any of this may run in a signal handler that has interrupted any other part of it. */
#include "topdown/thread/abi.h"
#include "topdown/thread/thread.h"
#include <errno.h>
#include <string.h>

_Static_assert(sizeof(struct td_sample) <= sizeof(struct topdown_sample), "a sample fits");

#define NOT_COUNTED UINT64_MAX

void td_sample_fill(const struct td_thread *thread, struct td_sample *sample,
		    const struct td_lanes *totals, bool counted)
{
	sample->origin = thread->origin;
	sample->gaps = counted ? thread->reader.gaps : NOT_COUNTED;
	sample->unrounded[0] = sample->unrounded[1] = 0;
	memcpy(sample->lanes, totals, thread->setup->layout.group_count * sizeof(*totals));
}

static uint64_t lane_of(const struct td_sample *sample, unsigned group, int lane)
{
	int metrics =
		td_count_bits(sample->origin.setup->layout.groups[group].read & TD_ALL_METRICS);

	if (!metrics || lane > metrics)
		return sample->lanes[group][lane];
	return sample->lanes[group][lane] +
	       sample->unrounded[0] * (lane ? sample->unrounded[1] >> 8 * (lane - 1) & 0xff : 1);
}

/* For a signal handler that has interrupted a sync of the thread's own view. */
static int sample_aside(struct td_thread *thread, struct td_sample *sample)
{
	struct td_view view;

	td_sample_fill(thread, sample, view.totals, td_reader_sync(&thread->reader, &view));
	return 0;
}

static int resync(struct td_thread *thread, struct td_sample *sample, bool already_read);

/* The unrolled forms serve a thread with one group, so no move to another kind of core can fault.
 */
#define COUNTERS(count)                                                                            \
	static int sample_counters_##count(struct td_thread *thread, struct td_sample *sample)     \
	{                                                                                          \
		const struct td_view *view = &thread->sample_view;                                 \
		uint32_t stamp = view->counters.stamp;                                             \
		struct td_lanes now;                                                               \
		if (!td_read_counters(&view->counters, stamp, &thread->reader.generation, false,   \
				      count, now.of))                                              \
			return td_slow_sample(thread, sample);                                     \
		now.of[count] = 0;                                                                 \
		td_advance(sample->lanes[0], &view->totals[0], &now, &view->origin, &view->mask,   \
			   count);                                                                 \
		sample->origin = thread->origin;                                                   \
		sample->gaps = thread->preset.gaps;                                                \
		__atomic_signal_fence(__ATOMIC_SEQ_CST);                                           \
		return view->counters.stamp == stamp ? 0 : td_slow_sample(thread, sample);         \
	}

/* The stamp is taken first, so a handler that arms the view anew fails the read. */
#define METRICS(count)                                                                             \
	static int sample_metrics_##count(struct td_thread *thread, struct td_sample *sample)      \
	{                                                                                          \
		const struct td_view *view = &thread->sample_view;                                 \
		uint32_t stamp = view->counters.stamp;                                             \
		__atomic_signal_fence(__ATOMIC_SEQ_CST);                                           \
		memcpy((size_t *)sample + 1, (size_t *)&thread->preset + 1,                        \
		       offsetof(struct td_sample, lanes[0][(count) + 2]) - sizeof(size_t));        \
		if (!td_read_counters(&view->counters, stamp, &thread->reader.generation, false,   \
				      2, sample->unrounded))                                       \
			return td_slow_sample(thread, sample);                                     \
		return sample->unrounded[0] > thread->most_unrounded                               \
			       ? resync(thread, sample, true)                                      \
			       : 0;                                                                \
	}

#define X(metrics, count) COUNTERS(count)
TD_COUNTER_FORMS(X)
#undef X
METRICS(4)
METRICS(8)

static int sample_any_form(struct td_thread *thread, struct td_sample *sample)
{
	const struct td_view *view = &thread->sample_view;
	uint32_t stamp = view->counters.stamp;
	unsigned group = view->group;
	struct td_lanes now = {0};

	if (!td_reader_peek(&thread->reader, view, &now))
		return td_slow_sample(thread, sample);
	td_sample_fill(thread, sample, view->totals, true);
	td_advance(sample->lanes[group], &view->totals[group], &now, &view->origin, &view->mask,
		   TD_LANES);
	if (thread->setup->layout.groups[group].read & TD_ALL_METRICS)
		sample->lanes[group][0] -= sample->unrounded[0] = now.of[0];
	__atomic_signal_fence(__ATOMIC_SEQ_CST);
	if (view->counters.stamp != stamp)
		return td_slow_sample(thread, sample);
	return sample->unrounded[0] > thread->most_unrounded ? resync(thread, sample, true) : 0;
}

static td_sampler *sampler_for(const struct td_thread *thread)
{
#define X(metrics, count) [TD_FORM(0, count)] = sample_counters_##count,
	static td_sampler *const unrolled[TD_FORM(8, TD_MAX_COUNTERS)] = {
		td_slow_sample, [TD_FORM(4, 1)] = sample_metrics_4,
		[TD_FORM(8, 1)] = sample_metrics_8, TD_COUNTER_FORMS(X)};
#undef X
	unsigned form = thread->sample_view.form;

	return unrolled[form] && (!form || !thread->setup->layout.hybrid) ? unrolled[form]
									  : sample_any_form;
}

/* Leaves a reset out of the totals: they go on from what `sample` read just before it. */
static void rewind_to(struct td_thread *thread, const struct td_sample *sample)
{
	const struct td_layout *layout = &thread->setup->layout;
	struct td_lanes totals[TD_THREAD_GROUPS];

	for (unsigned group = 0; group < layout->group_count; group++) {
		totals[group] = thread->sample_view.totals[group];
		for (int lane = 0; lane < td_count_bits(layout->groups[group].read); lane++)
			totals[group].of[lane] = lane_of(sample, group, lane);
	}
	td_reader_rewind(&thread->reader, &thread->sample_view, totals);
}

static int resync(struct td_thread *thread, struct td_sample *sample, bool already_read)
{
	struct td_view *view = &thread->sample_view;
	uint32_t generation = thread->reader.generation;

	thread->sampler = sample_aside;
	__atomic_signal_fence(__ATOMIC_SEQ_CST);

	bool counted = td_reader_sync(&thread->reader, view);

	/* A handler that sampled meanwhile has seen the totals as they are. */
	if (already_read && counted && thread->reader.generation == generation + 2)
		rewind_to(thread, sample);
	td_sample_fill(thread, sample, view->totals, counted);
	td_sample_fill(thread, &thread->preset, view->totals, counted);
	td_advance(thread->preset.lanes[0], &(struct td_lanes){0}, &view->totals[0], &view->origin,
		   &td_all_bits, TD_LANES);
	__atomic_signal_fence(__ATOMIC_SEQ_CST);
	thread->sampler = sampler_for(thread);
	return 0;
}

int td_slow_sample(struct td_thread *thread, struct td_sample *sample)
{
	return resync(thread, sample, false);
}

int topdown_sample(struct topdown_sample *sample)
{
	struct td_thread *thread = td_self;

	if (sample->size < sizeof(*sample))
		return -EINVAL;
	if (!thread->opens)
		return -EBADF;
	return thread->sampler(thread, (struct td_sample *)sample);
}

void td_sample_add_difference(struct td_sample *sum, const struct td_sample *earlier,
			      const struct td_sample *later)
{
	const struct td_setup *setup = later->origin.setup;
	const struct td_layout *layout = &setup->layout;

	if (earlier->gaps != later->gaps || later->gaps == NOT_COUNTED ||
	    (sum->origin.setup && sum->origin.setup != setup)) {
		sum->gaps = NOT_COUNTED;
		return;
	}
	sum->origin.setup = setup;
	for (unsigned group = 0; group < layout->group_count; group++) {
		td_event_set read = layout->groups[group].read;
		int count = td_count_bits(read),
		    kept = count +
			   (layout->timed ? TD_TRAILING_LANES : (read & TD_ALL_METRICS) != 0);
		uint64_t *lanes = sum->lanes[group];

		for (int lane = 0; lane < kept; lane++)
			lanes[lane] += lane_of(later, group, lane) - lane_of(earlier, group, lane);
		if (read & TD_ALL_METRICS)
			lanes[count + TD_LANE_ROUNDING] +=
				earlier->unrounded[0] + later->unrounded[0];
		/* All groups have the same enabled time; pinned ones ran for all of it. */
		if (group)
			lanes[count + TD_LANE_ENABLED] = 0;
		if (!layout->timed)
			lanes[count + TD_LANE_ENABLED] = lanes[count + TD_LANE_RUNNING] = 1;
	}
}

int td_sample_publish(const struct td_sample *difference, struct topdown_breakdown *breakdown)
{
	const struct td_setup *setup = difference->origin.setup ?: &td_no_setup;
	struct td_lanes lanes[TD_THREAD_GROUPS];
	struct td_decoded decoded;
	struct topdown_breakdown ours;
	struct td_sum sum = {.enabled = difference->gaps != 0};

	if (!difference->gaps) {
		memcpy(lanes, difference->lanes, sizeof(lanes));
		td_decode_lanes(&setup->layout, setup->uarchs, lanes, &decoded);
		td_sum_span(&sum, &decoded.span, TD_ALL_CORES);
	}
	td_publish(&sum, setup->modelled, &ours);
	return td_give(breakdown, &ours, sizeof(ours));
}

int topdown_subtract(const struct topdown_sample *earlier, const struct topdown_sample *later,
		     struct topdown_breakdown *breakdown)
{
	const struct td_sample *first = (const void *)earlier, *second = (const void *)later;
	struct td_sample difference = {0};

	if (!first || !second || first->size < sizeof(*earlier) || second->size < sizeof(*later) ||
	    !first->origin.setup || first->origin.opening != second->origin.opening)
		return -EINVAL;
	td_sample_add_difference(&difference, first, second);
	return td_sample_publish(&difference, breakdown);
}
