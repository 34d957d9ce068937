/* Counts by call stack. They are kept by address while the program runs, and named afterwards. */
#ifndef TOOLS_CODE_STACKS_H
#define TOOLS_CODE_STACKS_H

#include "tools/code/modules.h"

/* Start it zeroed. Frames are numbered from 1, and 0 is the root. */
struct stacks {
	VEC(struct frame *) frames;
	struct frame *index;
	struct table counts; /* only its entries, by frame */
	uint64_t samples;
};

/* Finds or adds. */
uint32_t stacks_enter(struct stacks *stacks, uint32_t caller, struct place place);

/* One sample in `frame`, with all that was counted since its thread's last one, in `previous`. */
void stacks_add(struct stacks *stacks, uint32_t frame, uint32_t previous,
		struct td_reading *counted);

/* Moves all to the table, where what is left of the run's total gets a row of its own. */
void stacks_close(struct stacks *stacks, struct table *table, uint32_t run);

#endif
