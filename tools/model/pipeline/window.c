// SPDX-License-Identifier: MIT
#include "window.h"

void window_init(struct window *window, const struct model_core *core)
{
	window->core = core;
	window->free_slots = core->width;
	window->scheduler_size[SCHEDULER_MAIN] = core->scheduler;
	window->scheduler_size[SCHEDULER_VECTOR] = core->vector_scheduler;
	for (uint32_t ports = core->store_ports; ports; ports &= ports - 1)
		window->commit_width++;
}

void window_start_trace(struct window *window, struct cost *costs, uint32_t count)
{
	window->cost_count = count;
	window->costs = costs;
	window->first_execution = window->execution + 1;
}

/*
 * The last executions of a trace cause their stalls during the next. They are gone by then, so the
 * last of that trace, which will escape their own, stand in for them.
 */
static float *parts_of(struct window *window, uint32_t execution)
{
	uint32_t index = execution - window->first_execution;

	if (index >= window->cost_count)
		index = window->cost_count - 1 - ~index % window->cost_count;
	return window->costs[index].parts;
}

static void retire(struct window *window)
{
	for (uint32_t uops = 0;
	     uops < window->core->retire_width && window->head != window->tail;) {
		const struct window_entry *oldest = &window->entries[window->head % WINDOW_ENTRIES];

		if (oldest->done > window->cycle)
			break;
		uops += oldest->uops;
		window->uops -= oldest->uops;
		window->loads -= oldest->loads;
		window->stores_retired += oldest->stores;
		window->head++;
	}
}

static const struct arrival *oldest_store(const struct window *window)
{
	return &window->store_lines[window->stores_committed % WINDOW_STORES];
}

static void next_cycle(struct window *window)
{
	struct booking *booking = &window->calendar[++window->cycle % WINDOW_HORIZON];

	window->free_slots = window->core->width;
	for (int scheduler = 0; scheduler < SCHEDULERS; scheduler++)
		window->waiting[scheduler] -= booking->leaving[scheduler];
	*booking = (struct booking){0};

	for (uint32_t i = 0; i < window->commit_width; i++)
		window->stores_committed += window->stores_committed != window->stores_retired &&
					    oldest_store(window)->cycle <= window->cycle;
	retire(window);
}

static void waste_cycle(struct window *window, float *parts, enum model_count leaf)
{
	parts[leaf] += (float)window->free_slots;
	next_cycle(window);
}

void window_waste_until(struct window *window, uint64_t cycle, enum model_count leaf)
{
	while (window->cycle < cycle)
		waste_cycle(window, parts_of(window, window->execution), leaf);
}

static void wait_for_memory(struct window *window, uint32_t execution, enum memory_level level)
{
	float *parts = parts_of(window, execution);

	if (level >= LEVEL_L3)
		parts[level == LEVEL_L3 ? COST_L3_BOUND : COST_DRAM_BOUND] +=
			(float)window->free_slots;
	waste_cycle(window, parts, MODEL_MEMORY_BOUND);
}

/* A cycle in which the backend takes nothing is memory bound if its oldest work awaits a load. */
static void stall(struct window *window)
{
	const struct window_entry *oldest = &window->entries[window->head % WINDOW_ENTRIES];

	if (window->head == window->tail)
		waste_cycle(window, parts_of(window, window->execution), MODEL_CORE_BOUND);
	else if (oldest->loaded > window->cycle)
		wait_for_memory(window, oldest->execution, oldest->level);
	else
		waste_cycle(window, parts_of(window, oldest->execution), MODEL_CORE_BOUND);
}

void window_make_room(struct window *window, const struct instruction *instruction,
		      enum scheduler scheduler)
{
	const struct model_core *core = window->core;

	while (window->uops >= core->reorder_window ||
	       window->waiting[scheduler] >= window->scheduler_size[scheduler] ||
	       (window->loads >= core->load_queue && instruction->loads))
		stall(window);
	while (window->stores_dispatched - window->stores_committed >= core->store_queue &&
	       instruction->stores) {
		if (window->stores_committed == window->stores_retired ||
		    oldest_store(window)->cycle <= window->cycle)
			stall(window);
		else
			wait_for_memory(window, window->execution, oldest_store(window)->level);
	}
}

void window_drain(struct window *window)
{
	while (window->head != window->tail)
		stall(window);
}

void window_use_slots(struct window *window, uint32_t uops, enum model_count leaf)
{
	parts_of(window, window->execution)[leaf] += (float)uops;
	while (uops >= window->free_slots) {
		uops -= window->free_slots;
		next_cycle(window);
	}
	window->free_slots -= uops;
}

static uint64_t last_bookable(const struct window *window)
{
	return window->cycle + WINDOW_HORIZON - 1;
}

/* Cores pick an operation's port as they dispatch it, so it can wait while another port is idle. */
static uint32_t bind_port(struct window *window, uint32_t ports)
{
	int chosen = __builtin_ctz(ports);

	while (ports &= ports - 1) {
		int port = __builtin_ctz(ports);

		if (window->last_bound[port] < window->last_bound[chosen])
			chosen = port;
	}
	window->last_bound[chosen] = ++window->bindings;
	return 1U << chosen;
}

uint64_t window_book_port(struct window *window, uint32_t ports, uint64_t earliest)
{
	uint32_t port = bind_port(window, ports);
	uint64_t cycle = earliest;

	for (; cycle <= last_bookable(window); cycle++) {
		struct booking *booking = &window->calendar[cycle % WINDOW_HORIZON];

		if (!(booking->busy_ports & port)) {
			booking->busy_ports |= port;
			break;
		}
	}
	return cycle;
}

void window_schedule(struct window *window, enum scheduler scheduler, uint64_t issued)
{
	uint8_t *leaving =
		&window->calendar[min_u64(issued, last_bookable(window)) % WINDOW_HORIZON]
			 .leaving[scheduler];

	if (*leaving == UINT8_MAX)
		return;
	++*leaving;
	window->waiting[scheduler]++;
}

void window_misspeculate(struct window *window, uint64_t resolved, enum model_count leaf)
{
	const struct model_core *core = window->core;
	uint32_t wrong = 0;

	/* The wrong path fills the window; about half of it is taken to wait in the scheduler. */
	while (window->cycle < resolved) {
		if (window->uops + wrong >= core->reorder_window ||
		    window->waiting[SCHEDULER_MAIN] + wrong / 2 >= core->scheduler) {
			stall(window);
			continue;
		}
		wrong += window->free_slots;
		window_waste_until(window, window->cycle + 1, leaf);
	}
	window_waste_until(window, resolved + core->mispredict_penalty, leaf);
}
