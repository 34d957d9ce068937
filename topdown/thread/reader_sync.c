/* The slow, sure read: from the mapped pages, by system call, or from the pipeline model. */
#include "topdown/thread/reader.h"
#include <errno.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

/* A debugger that single-steps aborts every attempt. */
enum {
	ATTEMPTS = 16
};

typedef const volatile struct perf_event_mmap_page page;
typedef bool form_reader(const struct td_reader *, const struct td_view *, struct td_lanes *);

#define X(metrics, others)                                                                         \
	static bool read_##metrics##_##others(const struct td_reader *reader,                      \
					      const struct td_view *view, struct td_lanes *lanes)  \
	{                                                                                          \
		return td_read_lanes(reader, view, true, metrics, others, lanes);                  \
	}
TD_FORMS(X)
#undef X

#define X(metrics, others) [TD_FORM(metrics, others)] = read_##metrics##_##others,
static form_reader *const form_readers[] = {TD_FORMS(X)};
#undef X

const struct td_lanes td_all_bits = {{[0 ... TD_LANES - 1] = UINT64_MAX}};

static page *page_of(const struct td_reader *reader, unsigned group, int counter)
{
	return (page *)(reader->pages +
			((size_t)group * TD_MAX_COUNTERS + counter) * getpagesize());
}

static uint32_t leader_locks(const struct td_reader *reader)
{
	uint32_t sum = 0;

	for (unsigned group = 0; group < reader->descriptors->count; group++)
		sum += page_of(reader, group, 0)->lock;
	return sum;
}

/* Reads the registers of a group that is on the PMU into the view. */
static bool arm(const struct td_reader *reader, struct td_view *view, unsigned group)
{
	td_event_set read = reader->setup->layout.groups[group].read;
	int metrics = td_count_bits(read & TD_ALL_METRICS), others = td_count_bits(read) - metrics;
	page *leader = page_of(reader, group, 0);
	struct td_counters counters = {(const char *)leader, reader->guard, leader->lock,
				       reader->generation};

	view->mask = view->origin = (struct td_lanes){0};
	for (int i = 0; i < others + !!metrics; i++) {
		page *counter = page_of(reader, group, i);

		counters.stamp += counter->lock;
		counters.index[i] = counter->index - 1;
		if (counters.index[i] == UINT32_MAX)
			return false;
	}
	/* PERF_METRICS is not a counter: its lanes, and the rounding lane, have all 64 bits. */
	for (int lane = 0; lane < metrics + others + !!metrics; lane++)
		view->mask.of[lane] = metrics && (lane <= metrics || lane == metrics + others)
					      ? UINT64_MAX
					      : UINT64_MAX >> (64 - leader->pmc_width);
	view->counters = counters;

	form_reader *read_form = form_readers[TD_FORM(metrics, others)];

	if (!read_form || !read_form(reader, view, &view->origin))
		return false;
	view->form = TD_FORM(metrics, others);
	view->group = group;
	return true;
}

static uint64_t time_since_update(page *leader)
{
	uint64_t ticks = td_timestamp(), shift = leader->time_shift, factor = leader->time_mult;

	if (leader->cap_user_time_short)
		ticks = leader->time_cycles + ((ticks - leader->time_cycles) & leader->time_mask);
	return leader->time_offset + (ticks >> shift) * factor +
	       ((ticks & (TD_BIT(shift) - 1)) * factor >> shift);
}

static bool total_from_pages(const struct td_reader *reader, struct td_view *view, unsigned group)
{
	const struct td_layout *layout = &reader->setup->layout;
	int count = td_count_bits(layout->groups[group].read);
	uint64_t *lanes = view->totals[group].of;
	page *leader = page_of(reader, group, 0);
	bool active = leader->index;
	uint32_t locks = reader->generation;

	if (active && ((layout->timed && !leader->cap_user_time) || !arm(reader, view, group)))
		return false;
	for (int i = 0; i < count; i++) {
		page *counter = page_of(reader, group, i);
		int unused = 64 - counter->pmc_width;

		lanes[i] = counter->offset +
			   (active ? (int64_t)(view->origin.of[i] << unused) >> unused : 0);
		locks += counter->lock;
	}
	if (layout->timed) {
		uint64_t since = active ? time_since_update(leader) : 0;

		lanes[count + TD_LANE_ENABLED] = leader->time_enabled + since;
		lanes[count + TD_LANE_RUNNING] = leader->time_running + since;
	}
	return !active || locks == view->counters.stamp;
}

static bool sync_from_pages(const struct td_reader *reader, struct td_view *view)
{
	for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
		uint32_t locks = leader_locks(reader);
		bool whole = true;

		view->form = 0;
		for (unsigned group = 0; whole && group < reader->descriptors->count; group++)
			whole = total_from_pages(reader, view, group);
		if (whole && locks == leader_locks(reader))
			return view->form;
	}
	return false;
}

/* In quarters: a page's lock grows by two as its group leaves the PMU, and by two as it returns. */
static uint32_t count_switches(const struct td_reader *reader, unsigned group)
{
	struct rusage usage = {0};

	if (reader->pages)
		return page_of(reader, group, 0)->lock;
	getrusage(RUSAGE_THREAD, &usage);
	return 4 * (usage.ru_nvcsw + usage.ru_nivcsw);
}

/* A restore after each context switch rounds PERF_METRICS again. */
static void note_reset(struct td_history *history, uint64_t slots, uint32_t switches)
{
	if (slots > history->slots) {
		history->rounding +=
			((switches - history->switches) / 4 + 1) * (slots - history->slots);
		history->slots = slots;
		history->switches = switches;
	}
}

/*
 * The kernel saves nothing of a thread that is switched out with zero slots, and restores nothing
 * when it returns (icl_set_topdown_event_period): it goes on with what another thread left in the
 * registers. That can follow any reset when the kernel is not counted, so if a switch came with
 * ours, we read again and drop the difference.
 */
static bool read_and_reset(struct td_reader *reader, unsigned group, struct td_group_values *values)
{
	const struct td_group *opened = &reader->descriptors->groups[group];
	const struct td_layout *layout = &reader->setup->layout;
	struct td_history *history = &reader->history;
	uint32_t switches = count_switches(reader, group);

	reader->generation++;
	if (td_group_read(opened, values))
		return false;

	bool sound = !history->suspect || values->values[0] == history->slots;

	history->suspect &= sound;
	note_reset(history, values->values[0], switches);
	for (int attempt = 0; switches != count_switches(reader, group); attempt++) {
		struct td_group_values before = *values;
		const uint64_t *now = values->values, *then = before.values;
		uint64_t *skipped = reader->skipped[group].of;

		switches = count_switches(reader, group);
		if (attempt == ATTEMPTS || td_group_read(opened, values))
			return false;
		for_each_bit(event, opened->events) {
			if (layout->groups[group].read & TD_BIT(event))
				*skipped++ +=
					(*now - *then) * (TD_ALL_METRICS & TD_BIT(event) ? 255 : 1);
			now++, then++;
		}
		/* On another kind of core now, the thread will meet the leftovers only later. */
		history->suspect |= layout->hybrid && values->running == before.running;
		history->slots = values->values[0];
		history->switches = switches;
	}
	return sound;
}

static bool total_by_call(struct td_reader *reader, struct td_view *view, unsigned group)
{
	const struct td_group_layout *layout = &reader->setup->layout.groups[group];
	uint64_t *lane = view->totals[group].of;
	struct td_group_values values;

	if (!td_descriptor_is_ours(reader->descriptors, group, 0))
		return false;
	if (layout->read & TD_ALL_METRICS
		    ? !read_and_reset(reader, group, &values)
		    : td_group_read(&reader->descriptors->groups[group], &values) != 0)
		return false;

	const uint64_t *value = values.values;

	for (td_event_set left = layout->opened; left; left &= left - 1, value++)
		if (left & -left & layout->read)
			*lane++ = *value * (left & -left & TD_ALL_METRICS ? 255 : 1);
	if (layout->read & TD_ALL_METRICS)
		lane[TD_LANE_ROUNDING] = reader->history.rounding;
	if (reader->setup->layout.timed) {
		lane[TD_LANE_ENABLED] = values.enabled;
		lane[TD_LANE_RUNNING] = values.running;
	}
	return true;
}

/* Reads every group, and then arms the view on the one that is counting, if pages allow. */
static bool sync_by_call(struct td_reader *reader, struct td_view *view)
{
	const struct td_layout *layout = &reader->setup->layout;
	uint32_t locks = reader->pages ? leader_locks(reader) : 0;

	view->form = 0;
	for (unsigned group = 0; group < layout->group_count; group++)
		if (!total_by_call(reader, view, group))
			return false;
	if (!reader->pages || layout->timed)
		return true;
	/* The kernel's `offset` counts PERF_METRICS' slots twice, so only its read() is believed.
	 */
	for (unsigned group = 0; group < layout->group_count && !view->form; group++)
		if (page_of(reader, group, 0)->index)
			arm(reader, view, group);
	if (locks != leader_locks(reader))
		view->form = 0;
	return true;
}

/* What passed between the kernel's reset and our read of the registers was our own doing. */
static void skip_since_reset(struct td_reader *reader, struct td_view *view)
{
	td_event_set read = reader->setup->layout.groups[view->group].read;
	int count = td_count_bits(read),
	    reset = read & TD_ALL_METRICS ? 1 + td_count_bits(read & TD_ALL_METRICS) : 0;
	uint64_t *skipped = reader->skipped[view->group].of;

	for (int lane = 0; lane < reset; lane++)
		skipped[lane] += view->origin.of[lane];
	/* Ordinary counters run on, so theirs is what the pages add up to now, less what was read.
	 */
	for (int lane = reset; lane < count; lane++) {
		page *counter = page_of(reader, view->group, lane - (reset ? reset - 2 : 0));
		int unused = 64 - counter->pmc_width;
		uint64_t read_then = view->totals[view->group].of[lane] + skipped[lane];
		uint64_t passed = counter->offset +
				  ((int64_t)(view->origin.of[lane] << unused) >> unused) -
				  read_then;

		skipped[lane] += passed & view->mask.of[lane];
	}
}

static bool sync_from_model(struct td_view *view)
{
	uint64_t counts[TD_MODEL_COUNTS] = {0};

	view->form = 0;
	if (!td_ask_model(counts))
		return false;
	td_order_model_counts(counts, view->totals[0].of);
	return true;
}

/* The groups were not enabled at one instant, so time is what they ran and what all of them missed.
 */
static void share_time(struct td_reader *reader, struct td_view *view)
{
	const struct td_layout *layout = &reader->setup->layout;
	uint64_t enabled = 0, running = 0;

	for (unsigned group = 0; group < layout->group_count; group++) {
		const uint64_t *times =
			&view->totals[group].of[td_trailing_lane(layout->groups[group].read, 0)];

		enabled = times[TD_LANE_ENABLED] > enabled ? times[TD_LANE_ENABLED] : enabled;
		running += times[TD_LANE_RUNNING];
	}
	if (enabled > running + reader->missed)
		reader->missed = enabled - running;
	for (unsigned group = 0; group < layout->group_count; group++)
		view->totals[group]
			.of[td_trailing_lane(layout->groups[group].read, TD_LANE_ENABLED)] =
			running + reader->missed;
	view->form = 0;
}

static bool reads_metrics(const struct td_layout *layout)
{
	return layout->groups[0].read & TD_ALL_METRICS;
}

static bool sync_counters(struct td_reader *reader, struct td_view *view)
{
	const struct td_layout *layout = &reader->setup->layout;
	size_t size = layout->group_count * sizeof(view->totals[0]);
	int saved_errno = errno;
	bool counted, by_call = false;

	view->form = view->group = 0;
	if (!layout->group_count)
		return false;
	memset(view->totals, 0, size);
	if (reader->setup->modelled)
		counted = sync_from_model(view);
	else
		counted = (reader->pages && !reads_metrics(layout) &&
			   sync_from_pages(reader, view)) ||
			  (by_call = sync_by_call(reader, view));
	errno = saved_errno;
	if (!counted) {
		view->form = 0;
		reader->gaps++;
		return false;
	}
	if (layout->timed)
		share_time(reader, view);
	for (unsigned group = 0; group < layout->group_count; group++)
		td_advance(view->totals[group].of, &(struct td_lanes){0}, &view->totals[group],
			   &reader->skipped[group], &td_all_bits, TD_LANES);
	if (by_call && view->form)
		skip_since_reset(reader, view);
	return true;
}

void td_reader_rewind(struct td_reader *reader, struct td_view *view, const struct td_lanes *totals)
{
	const struct td_layout *layout = &reader->setup->layout;

	for (unsigned group = 0; group < layout->group_count; group++) {
		td_advance(reader->skipped[group].of, &reader->skipped[group], &view->totals[group],
			   &totals[group], &td_all_bits, TD_LANES);
		view->totals[group] = totals[group];
	}
	reader->generation++;
	view->counters.stamp++;
}

bool td_reader_sync(struct td_reader *reader, struct td_view *view)
{
	if (!reader->paused)
		return sync_counters(reader, view);
	view->form = 0;
	memcpy(view->totals, reader->frozen, sizeof(view->totals));
	return true;
}

void td_reader_resume(struct td_reader *reader)
{
	struct td_view view = {0};

	if (sync_counters(reader, &view))
		td_reader_rewind(reader, &view, reader->frozen);
	__atomic_signal_fence(__ATOMIC_SEQ_CST);
	reader->paused = false;
}

bool td_reader_peek(const struct td_reader *reader, const struct td_view *view,
		    struct td_lanes *lanes)
{
	unsigned form = __atomic_load_n(&view->form, __ATOMIC_RELAXED);

	return form && form_readers[form](reader, view, lanes);
}
