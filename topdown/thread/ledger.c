#include "topdown/thread/ledger.h"
#include <errno.h>
#include <stdlib.h>
#include <string.h>

static struct td_line *add_line(struct td_ledger *ledger)
{
	if (ledger->count == ledger->room) {
		struct td_line *larger =
			reallocarray(ledger->lines, 2 * ledger->room + 8, sizeof(*larger));

		if (!larger)
			return NULL;
		ledger->lines = larger;
		ledger->room = 2 * ledger->room + 8;
	}
	return &ledger->lines[ledger->count++];
}

int td_ledger_add_arena(struct td_ledger *ledger, const struct td_arena *arena,
			const struct td_setup *setup)
{
	const char *end = (const char *)arena + __atomic_load_n(&arena->used, __ATOMIC_ACQUIRE);

	for (const char *at = arena->regions; at < end;) {
		const struct td_region *region = (const void *)at;
		struct td_line *line = add_line(ledger);
		struct td_decoded decoded;

		if (!line)
			return -ENOMEM;
		td_decode_region(arena, setup->uarchs, region, &decoded);
		*line = (struct td_line){region->path ? region->path->shown : NULL, setup,
					 decoded.calls, decoded.overhead_slots};
		td_sum_span(&line->sum, &decoded.span, TD_ALL_CORES);
		at += region->size;
	}
	return 0;
}

int td_ledger_add(struct td_ledger *ledger, const struct td_ledger *more)
{
	for (size_t i = 0; i < more->count; i++) {
		struct td_line *line = add_line(ledger);

		if (!line)
			return -ENOMEM;
		*line = more->lines[i];
	}
	return 0;
}

static unsigned depth_of(const struct td_path *path)
{
	return path ? path->depth : 0;
}

/* Siblings stand in the order in which the process first met them. */
static int in_tree_order(const void *first, const void *second)
{
	const struct td_path *a = ((const struct td_line *)first)->path,
			     *b = ((const struct td_line *)second)->path;
	int deeper = (int)depth_of(a) - (int)depth_of(b);

	while (a && depth_of(a) > depth_of(b))
		a = a->parent;
	while (b && depth_of(b) > depth_of(a))
		b = b->parent;
	if (a == b || !a || !b)
		return deeper;
	while (a->parent != b->parent) {
		a = a->parent;
		b = b->parent;
	}
	return a->serial < b->serial ? -1 : 1;
}

static void merge(struct td_line *line, const struct td_line *more)
{
	line->calls += more->calls;
	line->overhead_slots += more->overhead_slots;
	td_sum_merge(&line->sum, &more->sum);
	/* Threads that counted different further events have none in common. */
	if (strcmp(line->setup->settings.events, more->setup->settings.events) != 0) {
		memset(&line->sum.tallies[TD_FIRST_EXTRA], 0,
		       TD_MAX_EXTRAS * sizeof(struct td_part));
		line->setup = &td_no_setup;
	}
}

void td_ledger_settle(struct td_ledger *ledger)
{
	size_t last = 0;

	if (!ledger->count)
		return;
	qsort(ledger->lines, ledger->count, sizeof(*ledger->lines), in_tree_order);
	for (size_t i = 1; i < ledger->count; i++) {
		if (ledger->lines[i].path == ledger->lines[last].path)
			merge(&ledger->lines[last], &ledger->lines[i]);
		else
			ledger->lines[++last] = ledger->lines[i];
	}
	ledger->count = last + 1;
}
