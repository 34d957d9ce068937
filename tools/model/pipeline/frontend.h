/* SPDX-License-Identifier: MIT */
/* Instruction fetch: when each block's instructions are ready to be dispatched. */
#ifndef PIPELINE_FRONTEND_H
#define PIPELINE_FRONTEND_H

#include "memory.h"
#include "predictor.h"

/* Fetch keeps time in fractions of a cycle, since it delivers several instructions in each. */
#define FETCH_TICKS 360

struct delivery {
	uint64_t first;		/* the tick of the first instruction */
	uint32_t interval;	/* ticks from one to the next */
	uint64_t starved_until; /* until this cycle, a wait is for latency and not for bandwidth */
};

struct frontend {
	const struct model_core *core;
	struct memory *memory;
	struct cache op_cache, near_btb, btb;
	uint32_t op_cache_interval, decode_interval, taken_interval;

	uint64_t predicted; /* the tick at which prediction gets to the next block */
	uint64_t fetched;   /* the tick at which fetch does */
	uint64_t starved_until;
	uint64_t last_window;
	bool decoding;
};

void frontend_init(struct frontend *frontend, const struct model_core *core, struct memory *memory,
		   pipeline_allocator allocate);

/* Fetches @block while dispatch is at @cycle. */
struct delivery frontend_fetch(struct frontend *frontend, const struct block *block,
			       uint64_t cycle);

/* Follows a taken branch. */
void frontend_follow(struct frontend *frontend, const struct branch *branch);

/* Drops what was fetched ahead; without a miss, the next instruction is there at @cycle. */
void frontend_restart(struct frontend *frontend, uint64_t cycle);

#endif
