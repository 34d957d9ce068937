// SPDX-License-Identifier: MIT
/* Loops of real x86 instructions whose timing is known, run through the decoder and the model. */
#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

#include "../../tools/model/cores.h"
#include "../../tools/model/pipeline/sampler.h"
#include "../../tools/model/pipeline/x86.h"

/* No instruction here has a zero byte, so strlen() gives its length. */
#define ADD_RAX "\x48\x01\xf0"
#define ADD_RBX "\x48\x01\xf3"
#define IMUL_RAX "\x48\x0f\xaf\xc6"
#define IMUL_RBX_FROM_RSI "\x48\x6b\xde\x03"
#define XOR_EAX "\x31\xc0"
#define NOP "\x90"
#define CHASE_RAX "\x48\x8b\x40\x08"
#define LOAD_RBX "\x48\x8b\x1e"
#define ADD_TO_MEMORY "\x48\x01\x1c\x3e"
#define ADD_AT_RBX "\x48\x01\x33"
#define IMUL_RBX_FROM_RAX "\x48\x6b\xd8\x03"
#define JNE "\x75\x10"
#define JMP "\xeb\x10"
#define BLOCK(address, ...) make_block(address, (const char *[]){__VA_ARGS__, NULL})

#define ADD_OPCODE 0x01 /* the only stores here are additions to memory */
#define CODE 0x400000
#define DATA 0x10000000

static struct model_core core;
static struct sampler *sampler;
static struct totals totals;
static struct block *blocks[TRACE_MAX_BLOCKS];
static uint64_t addresses[TRACE_MAX_BLOCKS];
static struct trace trace = {blocks, 0, addresses, 0};
static void *allocations[1 << 14];
static size_t allocation_count;

static void *allocate(size_t size)
{
	return allocations[allocation_count++] = calloc(1, size);
}

static void free_all(void)
{
	while (allocation_count)
		free(allocations[--allocation_count]);
}

static void start(const char *name, bool always_in_detail)
{
	cr_assert(model_core_find(name, &core));
	sampler = sampler_create(&core, always_in_detail, allocate);
	totals = (struct totals){0};
}

static void start_skylake(void)
{
	start("skylake", true);
}

TestSuite(model_pipeline, .init = start_skylake, .fini = free_all);

static struct block *make_block(uint64_t address, const char **code)
{
	struct block *block = allocate(sizeof(*block) + 8 * sizeof(struct instruction));

	block->address = address;
	for (; *code; code++) {
		struct x86_decoded decoded = x86_decode((const uint8_t *)*code, strlen(*code));

		decoded.instruction.loads = decoded.uses_memory;
		decoded.instruction.address_count = decoded.uses_memory;
		decoded.instruction.stores = decoded.uses_memory && (*code)[1] == ADD_OPCODE;
		decoded.instruction.access_size = 8;
		block->instructions[block->instruction_count++] = decoded.instruction;
		block->branch = decoded.branch;
	}
	block_finish(block);
	return block;
}

static void flush(void)
{
	sampler_run(sampler, &trace, &totals);
	trace.block_count = trace.address_count = 0;
}

static void execute(struct block *block, uint64_t address)
{
	blocks[trace.block_count++] = block;
	if (block->address_count)
		addresses[trace.address_count++] = address;
	if (trace.block_count == TRACE_MAX_BLOCKS)
		flush();
}

static double slots(void)
{
	double sum = 0;

	flush();
	for (int leaf = 0; leaf < MODEL_LEAVES; leaf++)
		sum += totals.parts[leaf];
	return sum;
}

static double share(enum model_count leaf)
{
	double all = slots();

	return totals.parts[leaf] / all;
}

static uint64_t fixed(uint64_t i)
{
	(void)i;
	return DATA;
}

static uint64_t scattered(uint64_t i)
{
	return DATA + (uint64_t)(hash32(i) >> 8) * 64;
}

static uint64_t sequential(uint64_t i)
{
	return DATA + i * 64;
}

static double cycles_per_turn(struct block *loop, uint64_t (*address)(uint64_t))
{
	const int turns = 50000;

	start_skylake();
	for (int i = 0; i < turns; i++)
		execute(loop, address(i));
	return slots() / core.width / turns;
}

Test(model_pipeline, a_chain_takes_the_sum_of_its_latencies)
{
	cr_assert_float_eq(cycles_per_turn(BLOCK(CODE, IMUL_RAX, ADD_RAX, JMP), fixed), 4, 0.05);
	cr_assert_float_eq(share(MODEL_CORE_BOUND), 13.0 / 16, 0.01);
}

Test(model_pipeline, zeroing_a_register_breaks_a_chain)
{
	cr_assert_float_eq(cycles_per_turn(BLOCK(CODE, XOR_EAX, IMUL_RAX, NOP, JMP), fixed), 1,
			   0.05);
}

Test(model_pipeline, independent_work_fills_the_width)
{
	cycles_per_turn(BLOCK(CODE, ADD_RAX, ADD_RBX, NOP, JMP), fixed);
	cr_assert_gt(share(MODEL_LIGHT_OPERATIONS), 0.98);
}

Test(model_pipeline, one_port_takes_one_operation_a_cycle)
{
	struct block *loop =
		BLOCK(CODE, IMUL_RBX_FROM_RSI, IMUL_RBX_FROM_RSI, IMUL_RBX_FROM_RSI, JMP);

	cr_assert_float_eq(cycles_per_turn(loop, fixed), 3, 0.05);
}

Test(model_pipeline, a_load_waits_for_the_store_before_it)
{
	cr_assert_float_eq(cycles_per_turn(BLOCK(CODE, ADD_TO_MEMORY, JMP), fixed),
			   core.forward_latency + 1, 0.05);
}

Test(model_pipeline, without_store_bypass_a_load_waits_for_any_store_address)
{
	struct block *load = BLOCK(CODE, LOAD_RBX), *update = BLOCK(CODE + 3, ADD_AT_RBX, JMP);
	double cycles[2];

	for (uint32_t bypass = 0; bypass < 2; bypass++) {
		start_skylake();
		sampler->pipeline->core.store_bypass = bypass;
		for (uint64_t i = 0; i < 50000; i++) {
			execute(load, DATA);
			execute(update, DATA + 64 + i % 64 * 8);
		}
		cycles[bypass] = slots() / core.width / 50000;
	}
	cr_assert_geq(cycles[0], core.l1_latency);
	cr_assert_lt(cycles[1], 2);
}

Test(model_pipeline, a_load_that_passes_its_store_clears_the_machine_once)
{
	struct block *slow_address = BLOCK(CODE, CHASE_RAX, IMUL_RBX_FROM_RAX);
	struct block *update = BLOCK(CODE + 8, ADD_AT_RBX), *load = BLOCK(CODE + 11, LOAD_RBX, JMP);
	double after_first = 0;

	for (uint64_t i = 0; i < 100; i++) {
		execute(slow_address, scattered(i));
		execute(update, DATA - 64);
		execute(load, DATA - 64);
		flush();
		after_first = i ? after_first : totals.parts[MODEL_MACHINE_CLEARS];
	}
	cr_assert_gt(after_first, 0);
	cr_assert_eq(totals.parts[MODEL_MACHINE_CLEARS], after_first);
}

Test(model_pipeline, misses_overlap_unless_they_depend_on_each_other)
{
	double chased = cycles_per_turn(BLOCK(CODE, CHASE_RAX, JMP), scattered);

	cr_assert_gt(chased, core.dram_latency);
	cr_assert_gt(share(MODEL_MEMORY_BOUND), 0.98);
	cr_assert_gt(totals.parts[COST_DRAM_BOUND], 0.95 * totals.parts[MODEL_MEMORY_BOUND]);
	cr_assert_lt(cycles_per_turn(BLOCK(CODE, LOAD_RBX, JMP), scattered), chased / 3);
}

Test(model_pipeline, a_prefetched_stream_runs_at_the_bandwidth)
{
	cr_assert_float_eq(cycles_per_turn(BLOCK(CODE, CHASE_RAX, JMP), sequential),
			   core.dram_line_cycles, 0.5);
}

static void run_branches(uint32_t period, int count)
{
	struct block *test = BLOCK(CODE, ADD_RAX, JNE),
		     *skipped = BLOCK(CODE + test->size, NOP, JMP);
	struct block *taken = BLOCK(CODE + 32, JMP);

	for (int i = 0; i < count; i++) {
		execute(test, 0);
		execute(hash32(i % period) >> 31 ? taken : skipped, 0);
	}
}

Test(model_pipeline, a_pattern_of_branches_is_learnt_but_chance_is_not)
{
	run_branches(50, 200000);
	cr_assert_lt(share(MODEL_BRANCH_MISPREDICTS), 0.02);
	start_skylake();
	run_branches(UINT32_MAX, 200000);
	cr_assert_gt(share(MODEL_BRANCH_MISPREDICTS), 0.7);
}

Test(model_pipeline, code_beyond_the_caches_is_bound_by_fetch_latency)
{
	static struct block *chain[10000];

	for (uint64_t i = 0; i < 10000; i++)
		chain[i] = BLOCK(CODE + 64 * i, NOP, JMP);
	for (int i = 0; i < 100000; i++)
		execute(chain[i % 10000], 0);
	cr_assert_gt(share(MODEL_FETCH_LATENCY), 0.8);
}

Test(model_pipeline, every_slot_of_every_cycle_is_counted_once)
{
	run_branches(UINT32_MAX, 10000);

	const struct window *window = &sampler->pipeline->backend.window;
	double counted = slots();

	cr_assert_eq((uint64_t)counted, (window->cycle + 1) * core.width - window->free_slots);
}

Test(model_pipeline, sampling_agrees_with_full_detail_and_counts_instructions_exactly)
{
	double all[2], instructions[2];

	for (int in_detail = 0; in_detail < 2; in_detail++) {
		struct block *chain = BLOCK(CODE + 64, IMUL_RAX, IMUL_RAX, JMP);

		start("zen4", in_detail);
		run_branches(UINT32_MAX, 1000000);
		for (int i = 0; i < 2000000; i++)
			execute(chain, 0);
		all[in_detail] = slots();
		instructions[in_detail] = totals.parts[COST_INSTRUCTIONS];
	}
	cr_assert_float_eq(all[0] / all[1], 1, 0.03, "%f", all[0] / all[1]);
	cr_assert_eq(instructions[0], instructions[1]);
}
