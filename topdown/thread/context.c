/* Stepping out of a thread's work: pausing it, and switching between fibres. */
#include "topdown/thread/thread.h"
#include <errno.h>

int topdown_pause(void)
{
	struct td_thread *thread = td_self;
	struct td_reader *reader = &thread->reader;
	struct td_view view;

	if (!thread->record)
		return -EBADF;
	if (reader->paused)
		return 0;

	struct td_region *region = td_claim_region(thread);

	if (region)
		td_charge(thread, region, 0);
	td_reader_sync(reader, &view);
	for (unsigned group = 0; group < reader->setup->layout.group_count; group++)
		reader->frozen[group] = view.totals[group];
	__atomic_signal_fence(__ATOMIC_SEQ_CST);
	reader->paused = true;
	reader->generation++;
	if (region)
		td_settle_in(thread, region);
	return 0;
}

int topdown_resume(void)
{
	struct td_thread *thread = td_self;

	if (!thread->record)
		return -EBADF;
	if (!thread->reader.paused)
		return 0;

	struct td_region *region = td_claim_region(thread);

	td_reader_resume(&thread->reader);
	if (region) {
		td_edges_restart(thread);
		td_settle_in(thread, region);
	}
	return 0;
}

/* What struct topdown_context holds. */
struct __attribute__((may_alias)) context {
	struct td_sample work;
	const struct td_path *path;
	uint64_t excess;
};

_Static_assert(sizeof(struct context) <= sizeof(struct topdown_context), "a context fits");

int topdown_switch(struct topdown_context *from, const struct topdown_context *to)
{
	if (!from || !to || from->size < sizeof(*from) || to->size < sizeof(*to))
		return -EINVAL;

	struct td_thread *thread = td_thread_for_regions();
	struct td_region *region = thread ? td_claim_region(thread) : NULL;
	struct context *leaving = (struct context *)from;
	const struct context *coming = (const struct context *)to;
	int saved_errno = errno;
	struct td_sample now;

	if (!region)
		return -EAGAIN;
	leaving->path = region->path;
	leaving->excess = thread->excess;
	td_charge(thread, region, 0);
	td_sample_last_edge(thread, &now);
	/* Before the first switch it is all zero, as the totals were when the thread opened. */
	thread->last_switch.origin = now.origin;
	td_sample_add_difference(&leaving->work, &thread->last_switch, &now);
	thread->last_switch = now;
	thread->excess = coming->excess;
	region = td_tree_descend(&thread->tree, coming->path, &thread->excess);
	errno = saved_errno;
	/* The switch itself goes to neither side's regions. */
	td_take_fresh_mark(thread);
	td_settle_in(thread, region);
	return 0;
}

int topdown_context_read(const struct topdown_context *context, struct topdown_breakdown *breakdown)
{
	if (!context || context->size < sizeof(*context))
		return -EINVAL;
	return td_sample_publish(&((const struct context *)context)->work, breakdown);
}
