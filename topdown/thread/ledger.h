/* Self counts by path, summed over any number of threads. */
#ifndef TOPDOWN_THREAD_LEDGER_H
#define TOPDOWN_THREAD_LEDGER_H

#include "topdown/thread/names.h"
#include "topdown/thread/setup.h"

/* Start it zeroed, and free `lines`. */
struct td_ledger {
	struct td_line {
		const struct td_path *path;   /* NULL for outside all regions */
		const struct td_setup *setup; /* whose further events these are */
		uint64_t calls;
		double overhead_slots;
		struct td_sum sum;
	} * lines;
	size_t count, room;
};

/* Both return 0 or -ENOMEM. */
int td_ledger_add_arena(struct td_ledger *ledger, const struct td_arena *arena,
			const struct td_setup *setup);
int td_ledger_add(struct td_ledger *ledger, const struct td_ledger *more);

/* Leaves one line a path, each before its children. */
void td_ledger_settle(struct td_ledger *ledger);

#endif
