// SPDX-License-Identifier: MIT
#include "frontend.h"

#define WINDOW_SHIFT 5 /* the op cache holds code by 32-byte windows */
#define WINDOW_UOPS 8
#define QUEUE_CYCLES 12 /* how far fetch gets ahead of a stalled dispatch */
#define DECODE_SWITCH_CYCLES 2
#define FAR_BTB_CYCLES 2
#define INDIRECT_CYCLES 3
#define DECODE_RESTEER_CYCLES 10

static uint64_t ticks(uint64_t cycles)
{
	return cycles * FETCH_TICKS;
}

void frontend_init(struct frontend *frontend, const struct model_core *core, struct memory *memory,
		   pipeline_allocator allocate)
{
	frontend->core = core;
	frontend->memory = memory;
	cache_init(&frontend->op_cache, core->op_cache_uops / WINDOW_UOPS, 8, allocate);
	cache_init(&frontend->near_btb, core->near_btb_entries, 4, allocate);
	cache_init(&frontend->btb, core->btb_entries, 4, allocate);
	frontend->op_cache_interval = FETCH_TICKS / core->op_cache_width;
	frontend->decode_interval = FETCH_TICKS / core->decode_width;
	frontend->taken_interval = FETCH_TICKS / core->taken_branches;
}

static void starve(struct frontend *frontend, uint64_t until)
{
	if (until <= frontend->fetched)
		return;
	frontend->fetched = until;
	frontend->starved_until = until / FETCH_TICKS;
}

static void fetch_window(struct frontend *frontend, uint64_t window)
{
	bool has_op_cache = frontend->core->op_cache_uops;

	if (has_op_cache && cache_touch(&frontend->op_cache, window)) {
		frontend->decoding = false;
		return;
	}
	if (has_op_cache && !frontend->decoding)
		starve(frontend, frontend->fetched + ticks(DECODE_SWITCH_CYCLES));
	frontend->decoding = true;
	/* The line was asked for when prediction got here, which hides some of a miss. */
	starve(frontend,
	       frontend->predicted + ticks(memory_fetch(frontend->memory, window << WINDOW_SHIFT)));
}

struct delivery frontend_fetch(struct frontend *frontend, const struct block *block, uint64_t cycle)
{
	uint64_t last = (block->address + block->size - 1) >> WINDOW_SHIFT;
	uint64_t lead = ticks(frontend->core->fetch_lead);

	if (ticks(cycle) > frontend->fetched + ticks(QUEUE_CYCLES))
		frontend->fetched = ticks(cycle - QUEUE_CYCLES);
	if (frontend->fetched > frontend->predicted + lead)
		frontend->predicted = frontend->fetched - lead;
	starve(frontend, frontend->predicted);

	for (uint64_t window = block->address >> WINDOW_SHIFT; window <= last; window++) {
		if (window != frontend->last_window)
			fetch_window(frontend, window);
		frontend->last_window = window;
	}

	struct delivery delivery = {
		.first = frontend->fetched,
		.interval = frontend->decoding ? frontend->decode_interval
					       : frontend->op_cache_interval,
		.starved_until = frontend->starved_until,
	};

	/* Prediction takes a step for each line, and a fetch does not reach across lines. */
	uint64_t crossings = (last >> (LINE_SHIFT - WINDOW_SHIFT)) - (block->address >> LINE_SHIFT);

	frontend->predicted += crossings * frontend->taken_interval;
	frontend->fetched += crossings * frontend->taken_interval / 2;
	frontend->fetched += (uint64_t)delivery.interval * block->instruction_count;
	return delivery;
}

void frontend_follow(struct frontend *frontend, const struct branch *branch)
{
	uint32_t interval = frontend->taken_interval;

	/* What follows a taken branch in its group of fetched instructions is lost. */
	frontend->fetched += interval - 1 - (frontend->fetched + interval - 1) % interval;
	frontend->predicted += interval;
	if (branch_is_indirect(branch->kind))
		frontend->predicted += ticks(INDIRECT_CYCLES);
	if (cache_touch_hashed(&frontend->near_btb, branch->end))
		return;
	if (cache_touch_hashed(&frontend->btb, branch->end))
		frontend->predicted += ticks(FAR_BTB_CYCLES);
	else
		frontend->predicted = frontend->fetched + ticks(DECODE_RESTEER_CYCLES);
}

void frontend_restart(struct frontend *frontend, uint64_t cycle)
{
	frontend->predicted = ticks(cycle);
	frontend->fetched = ticks(cycle);
	frontend->starved_until = cycle;
}
