/* Reads a thread's arena into the table. The program can write there, so nothing is trusted. */
#ifndef TOOLS_MEASURE_REGIONS_H
#define TOOLS_MEASURE_REGIONS_H

#include "tools/measure/session.h"
#include "topdown/arena.h"

struct region_source {
	uint32_t thread;
	td_event_set ignored;
	struct td_layout layout;
	unsigned cores[TD_THREAD_GROUPS]; /* in the table */
};

/* Checks a layout, and keeps it in `source`. */
bool regions_accept_layout(struct table *table, const struct td_layout *layout,
			   struct region_source *source);

bool regions_finished(int arena);
void regions_collect(struct session *session, int arena, const struct region_source *source);

/* The same, for a copy in memory. Adds nothing, and returns false, if it is damaged. */
bool regions_read(struct table *table, uint32_t run, struct td_arena *arena, size_t size,
		  const struct region_source *source);

#endif
