/* TOPDOWN_BEGIN and TOPDOWN_END. */
#include "topdown/thread/thread.h"
#include <errno.h>

void td_regions_start(struct td_thread *thread, const struct td_path *path, uint64_t excess)
{
	int saved_errno = errno;
	struct td_region *region = td_tree_descend(&thread->tree, path, &excess);

	thread->excess = excess;
	td_edges_restart(thread);
	td_calibrate(thread);
	errno = saved_errno;
	td_settle_in(thread, region);
}

/* Adding a region allocates, which is charged to neither it nor its parent. */
static struct td_region *add_child(struct td_thread *thread, struct td_region *parent,
				   const struct td_name *name)
{
	int saved_errno = errno;

	td_charge(thread, parent, 0);

	struct td_region *child = td_tree_child(&thread->tree, parent, name);

	errno = saved_errno;
	td_edges_restart(thread);
	return child;
}

__attribute__((noinline)) static void begin_slowly(const void **site, const char *text)
{
	struct td_thread *thread = td_thread_for_regions();
	struct td_region *parent = thread ? td_claim_region(thread) : NULL, *child = NULL;
	int saved_errno = errno;

	if (!parent)
		return;

	const struct td_name *name = td_name_of(text ?: "(null)");

	errno = saved_errno;
	if (site && name)
		__atomic_store_n(site, name, __ATOMIC_RELEASE);
	if (name && !thread->excess) {
		child = td_tree_find(&thread->tree, parent, name);
		if (child) {
			thread->edge(thread, parent, child, 0);
			return;
		}
		if (parent->depth < TD_MAX_DEPTH)
			child = add_child(thread, parent, name);
	}
	if (!child) {
		thread->excess++;
		/* Deep recursion is shown folded anyway, so nothing is lost but the stack of it. */
		if (name == parent->name)
			td_charge(thread, parent, 1);
		else
			thread->tree.arena->dropped++;
	}
	td_settle_in(thread, child ?: parent);
}

void topdown_begin_at(const void **site, const char *name)
{
	struct td_thread *thread = td_self;
	const struct td_name *known = __atomic_load_n(site, __ATOMIC_ACQUIRE);
	struct td_region *parent = thread->current;

	if (__builtin_expect(known && parent, 1)) {
		thread->current = NULL;
		__atomic_signal_fence(__ATOMIC_SEQ_CST);

		struct td_region *child = td_tree_find(&thread->tree, parent, known);

		if (__builtin_expect(child != NULL, 1)) {
			thread->edge(thread, parent, child, 0);
			return;
		}
		thread->current = parent;
	}
	begin_slowly(site, name);
}

void topdown_begin(const char *name)
{
	begin_slowly(NULL, name);
}

static void end(struct td_thread *thread, struct td_region *region)
{
	if (thread->excess) {
		thread->excess--;
		td_settle_in(thread, region);
	} else if (region->parent) {
		thread->edge(thread, region, region->parent, 1);
	} else {
		thread->tree.arena->unbalanced++;
		td_settle_in(thread, region);
	}
}

__attribute__((noinline)) static void end_slowly(void)
{
	struct td_thread *thread = td_thread_for_regions();
	struct td_region *region = thread ? td_claim_region(thread) : NULL;

	if (region)
		end(thread, region);
}

void topdown_end(void)
{
	struct td_thread *thread = td_self;
	struct td_region *region = thread->current, *parent = region ? region->parent : NULL;

	if (__builtin_expect(!parent, 0)) {
		end_slowly();
		return;
	}
	thread->current = NULL;
	__atomic_signal_fence(__ATOMIC_SEQ_CST);
	thread->edge(thread, region, parent, 1);
}

void td_regions_end_all(struct td_thread *thread)
{
	struct td_region *region = td_claim_region(thread);

	thread->excess = 0;
	for (; region; region = region->parent)
		td_charge(thread, region, region->parent != NULL);
	td_settle_in(thread, td_root(thread->tree.arena));
}
