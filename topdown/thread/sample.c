/* Samples. Any of this may run in a signal handler that has interrupted any other part of it. */
#include "topdown/thread/abi.h"
#include "topdown/thread/thread.h"
#include <errno.h>
#include <string.h>

_Static_assert(sizeof(struct td_sample) <= sizeof(struct topdown_sample), "a sample fits");

#define NOT_COUNTED UINT64_MAX

static void fill(const struct td_thread *thread, struct td_sample *sample,
		 const struct td_view *view, bool counted)
{
	sample->origin = thread->origin;
	sample->gaps = counted ? thread->reader.gaps : NOT_COUNTED;
	sample->unrounded = 0;
	memcpy(sample->lanes, view->totals,
	       thread->setup->layout.group_count * sizeof(view->totals[0]));
}

/* For a signal handler that has interrupted a sync of the thread's own view. */
static int sample_aside(struct td_thread *thread, struct td_sample *sample)
{
	struct td_view view;

	fill(thread, sample, &view, td_reader_sync(&thread->reader, &view));
	return 0;
}

static int sample_and_reset(struct td_thread *thread, struct td_sample *sample);

#define X(metrics, others)                                                                         \
	static int sample_##metrics##_##others(struct td_thread *thread, struct td_sample *sample) \
	{                                                                                          \
		uint32_t stamp = thread->sample_view.counters.stamp;                               \
		struct td_lanes now;                                                               \
		if (!td_read_lanes(&thread->reader, &thread->sample_view, metrics, others, &now))  \
			return td_slow_sample(thread, sample);                                     \
		return finish_sample(thread, sample, stamp, &now, metrics, (metrics) + (others));  \
	}

TD_ALWAYS_INLINE int finish_sample(struct td_thread *thread, struct td_sample *sample,
				   uint32_t stamp, struct td_lanes *now, bool metrics, int count)
{
	const struct td_view *view = &thread->sample_view;

	now->of[count] = 0;
	td_advance(sample->lanes[0], &view->totals[0], now, &view->origin, &view->mask,
		   count + metrics);
	sample->origin = thread->origin;
	sample->gaps = thread->reader.gaps;
	sample->unrounded = metrics ? now->of[0] : 0;
	__atomic_signal_fence(__ATOMIC_SEQ_CST);
	/* A handler has armed the view anew under us. */
	if (view->counters.stamp != stamp)
		return td_slow_sample(thread, sample);
	return metrics && now->of[0] > thread->most_unrounded ? sample_and_reset(thread, sample)
							      : 0;
}

TD_FORMS(X)
#undef X

#define X(metrics, others) [TD_FORM(metrics, others)] = sample_##metrics##_##others,
static td_sampler *const samplers[] = {td_slow_sample, TD_FORMS(X)};
#undef X

/* With several groups, the ones that stand still are copied. */
static int sample_one_of_many(struct td_thread *thread, struct td_sample *sample)
{
	const struct td_view *view = &thread->sample_view;
	uint32_t stamp = view->counters.stamp;
	unsigned group = view->group;
	struct td_lanes now = {0};

	if (!td_reader_peek(&thread->reader, view, &now))
		return td_slow_sample(thread, sample);
	fill(thread, sample, view, true);
	td_advance(sample->lanes[group], &view->totals[group], &now, &view->origin, &view->mask,
		   TD_LANES);
	sample->unrounded =
		thread->setup->layout.groups[group].read & TD_ALL_METRICS ? now.of[0] : 0;
	__atomic_signal_fence(__ATOMIC_SEQ_CST);
	if (view->counters.stamp != stamp || sample->unrounded > thread->most_unrounded)
		return td_slow_sample(thread, sample);
	return 0;
}

static void resync(struct td_thread *thread, struct td_sample *sample, bool already_read)
{
	struct td_view *view = &thread->sample_view;
	uint32_t generation = thread->reader.generation;

	thread->sampler = sample_aside;
	__atomic_signal_fence(__ATOMIC_SEQ_CST);

	bool counted = td_reader_sync(&thread->reader, view);

	/* The reset is left out of the totals, unless a handler has sampled in the middle of it. */
	if (already_read && counted && thread->reader.generation == generation + 1) {
		struct td_lanes read = view->totals[0];

		memcpy(read.of, sample->lanes[0],
		       td_count_bits(thread->setup->layout.groups[0].read) * sizeof(uint64_t));
		td_reader_rewind(&thread->reader, view, &read);
	}
	fill(thread, sample, view, counted);
	__atomic_signal_fence(__ATOMIC_SEQ_CST);
	thread->sampler = view->form && thread->setup->layout.group_count > 1
				  ? sample_one_of_many
				  : samplers[view->form];
}

static int sample_and_reset(struct td_thread *thread, struct td_sample *sample)
{
	resync(thread, sample, true);
	return 0;
}

int td_slow_sample(struct td_thread *thread, struct td_sample *sample)
{
	resync(thread, sample, false);
	return 0;
}

int topdown_sample(struct topdown_sample *sample)
{
	struct td_thread *thread = td_self;

	if (!sample || sample->size < sizeof(*sample))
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
			lanes[lane] += later->lanes[group][lane] - earlier->lanes[group][lane];
		lanes[count + TD_LANE_ROUNDING] += earlier->unrounded + later->unrounded;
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
