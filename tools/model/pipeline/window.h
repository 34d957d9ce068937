/* SPDX-License-Identifier: MIT */
/*
 * The instructions in flight: the reorder window, the schedulers, the load and store queues and the
 * ports. It moves on cycle by cycle, and gives every slot of each cycle to one leaf.
 */
#ifndef PIPELINE_WINDOW_H
#define PIPELINE_WINDOW_H

#include "memory.h"

#define WINDOW_ENTRIES 2048
#define WINDOW_PORTS 16
#define WINDOW_STORES 256
#define WINDOW_HORIZON 65536 /* cycles for which ports can be booked */

enum scheduler {
	SCHEDULER_MAIN,
	SCHEDULER_VECTOR,
	SCHEDULERS
};

struct window_entry {
	uint64_t done;
	uint64_t loaded;    /* until this cycle it waits for memory */
	uint32_t execution; /* of its block, counted from the start of the run */
	uint8_t level;
	uint8_t uops;
	bool loads;
	bool stores;
};

struct window {
	const struct model_core *core;
	uint64_t cycle;
	uint32_t free_slots;

	/* Stalls go to the execution that causes them. */
	struct cost *costs;
	uint32_t cost_count;
	uint32_t first_execution;
	uint32_t execution;

	uint32_t head, tail, uops, loads;
	uint32_t waiting[SCHEDULERS], scheduler_size[SCHEDULERS];
	uint32_t stores_committed, stores_retired, stores_dispatched, commit_width;
	uint64_t bindings, last_bound[WINDOW_PORTS];
	struct window_entry entries[WINDOW_ENTRIES];
	struct arrival store_lines[WINDOW_STORES];
	struct booking {
		uint16_t busy_ports;
		uint8_t leaving[SCHEDULERS];
	} calendar[WINDOW_HORIZON];
};

void window_init(struct window *window, const struct model_core *core);

/* Charges from now on to @costs, whose first element is for the next execution. */
void window_start_trace(struct window *window, struct cost *costs, uint32_t count);

/* Gives the rest of each cycle before @cycle to @leaf. */
void window_waste_until(struct window *window, uint64_t cycle, enum model_count leaf);

/* Stalls until @instruction has room in the window, its scheduler and its queue. */
void window_make_room(struct window *window, const struct instruction *instruction,
		      enum scheduler scheduler);

/* Stalls until all instructions have retired. */
void window_drain(struct window *window);

/* Uses @uops slots for work that retires. */
void window_use_slots(struct window *window, uint32_t uops, enum model_count leaf);

/* Books one of @ports, for its first free cycle from @earliest, and returns that cycle. */
uint64_t window_book_port(struct window *window, uint32_t ports, uint64_t earliest);

/* Holds an entry of @scheduler until the cycle @issued. */
void window_schedule(struct window *window, enum scheduler scheduler, uint64_t issued);

/* Adds an instruction; @store_line is when its store, if it has one, gets the line. */
static inline void window_push(struct window *window, struct window_entry entry,
			       struct arrival store_line)
{
	entry.execution = window->execution;
	window->entries[window->tail++ % WINDOW_ENTRIES] = entry;
	window->uops += entry.uops;
	window->loads += entry.loads;
	window->store_lines[window->stores_dispatched % WINDOW_STORES] = store_line;
	window->stores_dispatched += entry.stores;
}

/* Runs down a wrong path until the cycle @resolved, and recovers from it. */
void window_misspeculate(struct window *window, uint64_t resolved, enum model_count leaf);

#endif
