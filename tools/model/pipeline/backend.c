// SPDX-License-Identifier: MIT
#include "backend.h"

#define VECTOR_LOAD_EXTRA 3
#define FAILED_FORWARD_EXTRA 12
#define STRING_BYTES_PER_STEP 32

/* One instruction on its way through. */
struct flight {
	const struct instruction *instruction;
	uint64_t pc;
	uint64_t address_ready;
	uint64_t issued;	  /* when it leaves the scheduler; 0 if it never enters */
	uint64_t order_violation; /* when its load turns out to have passed a store, or 0 */
	bool vector;
};

static struct timing timing(uint32_t ports, uint32_t latency, uint32_t uops, uint32_t interval)
{
	return (struct timing){ports, latency, uops, interval};
}

void backend_init(struct backend *backend, const struct model_core *core, struct memory *memory)
{
	struct timing *of = backend->timings;
	uint32_t alu = core->alu_ports, multiply = core->multiply_ports;
	uint32_t float_multiply = core->float_multiply_ports;

	backend->core = core;
	backend->memory = memory;
	window_init(&backend->window, core);

	of[OP_NONE] = of[OP_PREFETCH] = of[OP_DRAIN] = timing(0, 0, 1, 0);
	of[OP_MOVE] = timing(core->move_latency ? alu : 0, core->move_latency, 1, 0);
	of[OP_FUSED_COMPARE] = timing(0, 0, 0, 0);
	of[OP_COMPARE] = of[OP_ALU] = timing(alu, 1, 1, 0);
	of[OP_SHIFT] = timing(core->shift_ports, 1, 1, 0);
	of[OP_SCALED_LEA] = timing(alu, core->scaled_lea_latency, 1, 0);
	of[OP_MULTIPLY] = timing(multiply, 3, 1, 0);
	of[OP_WIDE_MULTIPLY] = timing(multiply, 4, 2, 0);
	of[OP_BIT_COUNT] =
		timing(core->bit_count_latency > 1 ? multiply : alu, core->bit_count_latency, 1, 0);
	of[OP_BIT_SCAN] = timing(multiply, 3, core->bit_scan_uops, core->bit_scan_uops / 2);
	of[OP_DIVIDE32] = timing(multiply, core->divide32_latency, core->divide_uops, 6);
	of[OP_DIVIDE64] = timing(multiply, core->divide64_latency, core->divide_uops,
				 core->divide64_latency * 2 / 3);
	of[OP_BRANCH] = timing(core->branch_ports, 1, 1, 0);
	of[OP_ATOMIC] = timing(alu, core->atomic_latency, 6, core->atomic_latency);
	of[OP_MICROCODE] = timing(alu, 10, 8, 4);
	of[OP_STRING] = timing(alu, 20, 24, 20);
	of[OP_STRING_STEP] = timing(0, 0, 2, 0);
	of[OP_SERIALIZE] = timing(alu, 30, 24, 30);
	of[OP_VECTOR] = timing(core->vector_ports, 1, 1, 0);
	of[OP_SHUFFLE] = timing(core->shuffle_ports, 1, 1, 0);
	of[OP_TRANSFER] = timing(core->shuffle_ports, 3, 1, 0);
	of[OP_VECTOR_MULTIPLY] = timing(float_multiply, core->float_multiply_latency, 1, 0);
	of[OP_FLOAT_ADD] = timing(core->float_add_ports, core->float_add_latency, 1, 0);
	of[OP_FLOAT_MULTIPLY] = of[OP_VECTOR_MULTIPLY];
	of[OP_FUSED_MULTIPLY_ADD] = timing(float_multiply, 4, 1, 0);
	of[OP_FLOAT_DIVIDE] = timing(float_multiply, core->float_divide_latency, 1, 5);
	of[OP_CONVERT] = timing(core->float_add_ports, 5, 1, 0);
}

static struct recent_store *store_at(struct backend *backend, uint64_t address)
{
	return &backend->stores[address / 8 % BACKEND_STORES];
}

static uint8_t renamed_base(const struct flight *flight)
{
	return flight->instruction->index || flight->vector ? REGISTER_NONE
							    : flight->instruction->base;
}

/* When a load gets its data from @store, which overlaps it and is not in the cache yet. */
static uint64_t forward(struct backend *backend, struct flight *flight, uint64_t address,
			const struct recent_store *store)
{
	const struct model_core *core = backend->core;
	uint32_t size = flight->instruction->access_size;
	bool *waits = &backend->waits_for_stores[flight->pc % BACKEND_ALIASING_LOADS];

	if (core->store_bypass && store->base && store->base == renamed_base(flight) &&
	    store->address == address && store->size == size && size >= 4 &&
	    core->renamed_forward_latency < core->forward_latency)
		return max_u64(store->data_ready, backend->window.cycle) +
		       core->renamed_forward_latency;

	/* A load runs ahead of stores with unknown addresses until that has once gone wrong. */
	if (store->address_ready > flight->issued + core->l1_latency && !*waits) {
		*waits = true;
		flight->order_violation = store->address_ready;
	}

	bool contained =
		address >= store->address && address + size <= store->address + store->size;

	return max_u64(flight->issued, max_u64(store->address_ready, store->data_ready)) +
	       core->forward_latency + (contained ? 0 : FAILED_FORWARD_EXTRA);
}

static struct arrival load(struct backend *backend, struct flight *flight, uint64_t address)
{
	struct window *window = &backend->window;
	const struct recent_store *store = store_at(backend, address);
	uint32_t size = flight->instruction->access_size;
	uint64_t earliest = flight->address_ready;

	if (!backend->core->store_bypass)
		earliest = max_u64(earliest, backend->store_addresses_ready);
	flight->issued = window_book_port(window, backend->core->load_ports, earliest);

	struct arrival arrival =
		memory_access(backend->memory, flight->pc, address, window->cycle, flight->issued);

	if (address < store->address + store->size && store->address < address + size &&
	    store->number - window->stores_committed < backend->core->store_queue)
		arrival = (struct arrival){forward(backend, flight, address, store), LEVEL_L1};
	arrival.cycle += flight->instruction->index ? backend->core->indexed_load_extra : 0;
	arrival.cycle += flight->vector ? VECTOR_LOAD_EXTRA : 0;
	arrival.cycle += address % (1 << LINE_SHIFT) + size > 1 << LINE_SHIFT;
	return arrival;
}

/* Returns when the line is there to be written. */
static struct arrival store(struct backend *backend, struct flight *flight, uint64_t address,
			    uint64_t data_ready)
{
	struct window *window = &backend->window;
	uint64_t issued =
		window_book_port(window, backend->core->store_ports, flight->address_ready);
	struct recent_store record = {
		.address = address,
		.address_ready = issued,
		.data_ready = data_ready,
		.number = window->stores_dispatched,
		.size = flight->instruction->access_size,
		.base = renamed_base(flight),
	};

	backend->store_addresses_ready = max_u64(backend->store_addresses_ready, issued + 1);
	for (uint64_t word = address & ~7ULL; word < address + record.size; word += 8)
		*store_at(backend, word) = record;
	flight->issued = max_u64(flight->issued, max_u64(issued, data_ready));
	/* It trains the prefetcher apart from the load that the same instruction may have. */
	return memory_access(backend->memory, flight->pc + 1, address, window->cycle, issued);
}

/* Returns when the result of an operation is ready, given when its operands are. */
static uint64_t compute(struct backend *backend, struct flight *flight, uint64_t ready,
			uint32_t halves)
{
	const struct instruction *instruction = flight->instruction;
	const struct timing *timing = &backend->timings[instruction->operation];
	uint64_t *unit_free = &backend->unit_free[instruction->operation];

	if (!timing->ports || (instruction->operation == OP_MOVE && instruction->address_count))
		return ready;

	ready = max_u64(ready, backend->window.cycle + 1);
	if (timing->interval)
		ready = max_u64(ready, *unit_free);
	while (halves--)
		ready = window_book_port(&backend->window, timing->ports, ready);
	*unit_free = ready + timing->interval;
	flight->issued = ready;
	return ready + timing->latency;
}

static void execute(struct backend *backend, struct flight *flight, const uint64_t *addresses,
		    enum scheduler scheduler)
{
	const struct instruction *instruction = flight->instruction;
	const struct model_core *core = backend->core;
	struct window *window = &backend->window;
	uint64_t *ready = backend->ready, result = 0;
	uint32_t halves = instruction->wide && core->vector_bits < 256 ? 2 : 1;
	uint32_t uops = backend->timings[instruction->operation].uops;
	struct arrival loaded = {0}, store_line = {0};

	flight->address_ready = max_u64(
		max_u64(ready[instruction->base], ready[instruction->index]), window->cycle + 1);
	if (instruction->loads && addresses[0])
		loaded = load(backend, flight, addresses[0]);
	if (instruction->operation == OP_PREFETCH)
		loaded.cycle = 0;
	for (int i = 0; i < INSTRUCTION_SOURCES; i++)
		result = max_u64(result, ready[instruction->sources[i]]);
	result = compute(backend, flight, max_u64(result, loaded.cycle), halves);
	for (int i = 0; i < INSTRUCTION_TARGETS; i++)
		ready[instruction->targets[i]] = result;
	ready[REGISTER_NONE] = 0;

	if (instruction->stores && addresses[instruction->address_count - 1])
		store_line =
			store(backend, flight, addresses[instruction->address_count - 1], result);
	if (flight->issued)
		window_schedule(window, scheduler, flight->issued);

	enum model_count leaf = uops > 1 ? MODEL_HEAVY_OPERATIONS : MODEL_LIGHT_OPERATIONS;

	uops = uops * halves +
	       (instruction->loads && instruction->stores ? core->update_uops - 1 : 0);
	backend->last_done = max_u64(result, max_u64(flight->issued, window->cycle) + 1);
	window_push(window,
		    (struct window_entry){
			    .done = backend->last_done,
			    .loaded = loaded.cycle,
			    .level = loaded.level,
			    .uops = uops,
			    .loads = instruction->loads,
			    .stores = instruction->stores,
		    },
		    store_line);
	window_use_slots(window, uops, leaf);
}

static bool is_vector_register(uint8_t name)
{
	return name >= REGISTER_VECTOR && name < REGISTER_FLAGS;
}

/* Microcode copies and fills many elements at a time, but compares them one by one. */
static bool is_within_string_step(const struct instruction *instruction, const uint64_t *addresses)
{
	return instruction->operation == OP_STRING_STEP && instruction->stores &&
	       addresses[instruction->address_count - 1] % STRING_BYTES_PER_STEP >=
		       instruction->access_size;
}

void backend_run(struct backend *backend, const struct block *block, const uint64_t *addresses,
		 struct delivery delivery)
{
	struct window *window = &backend->window;
	uint64_t pc = block->address, tick = delivery.first;

	if (is_within_string_step(block->instructions, addresses))
		return;
	for (unsigned int i = 0; i < block->instruction_count; i++) {
		const struct instruction *instruction = &block->instructions[i];
		bool vector_unit = instruction->operation >= OP_VECTOR;
		enum scheduler scheduler = vector_unit && backend->core->vector_scheduler
						   ? SCHEDULER_VECTOR
						   : SCHEDULER_MAIN;
		struct flight flight = {
			.instruction = instruction,
			.pc = pc,
			.vector = vector_unit || is_vector_register(instruction->targets[0]) ||
				  is_vector_register(instruction->sources[0]),
		};

		if (instruction->operation == OP_SERIALIZE || instruction->operation == OP_DRAIN)
			window_drain(window);
		window_make_room(window, instruction, scheduler);
		if (tick / FETCH_TICKS > window->cycle) {
			window_waste_until(window, delivery.starved_until, MODEL_FETCH_LATENCY);
			window_waste_until(window, tick / FETCH_TICKS, MODEL_FETCH_BANDWIDTH);
		}
		execute(backend, &flight, addresses, scheduler);
		if (flight.order_violation)
			window_misspeculate(window, flight.order_violation, MODEL_MACHINE_CLEARS);

		addresses += instruction->address_count;
		pc += instruction->length;
		tick += delivery.interval;
	}
}
