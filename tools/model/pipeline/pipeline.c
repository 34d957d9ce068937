// SPDX-License-Identifier: MIT
#include "pipeline.h"

struct pipeline *pipeline_create(const struct model_core *core, pipeline_allocator allocate)
{
	struct pipeline *pipeline = allocate(sizeof(*pipeline));

	pipeline->core = *core;
	core = &pipeline->core;
	memory_init(&pipeline->memory, core, allocate);
	predictor_init(&pipeline->predictor, core, allocate);
	frontend_init(&pipeline->frontend, core, &pipeline->memory, allocate);
	backend_init(&pipeline->backend, core, &pipeline->memory);
	return pipeline;
}

/* Follows the pending branch to @block, and returns whether that was predicted. */
static bool enter(struct pipeline *pipeline, const struct block *block)
{
	struct branch *branch = &pipeline->pending;
	bool predicted = true;

	if (branch->kind != BRANCH_NONE) {
		branch->target = block->address;
		predicted = predictor_resolve(&pipeline->predictor, branch);
		if (branch->target != branch->end)
			frontend_follow(&pipeline->frontend, branch);
	}
	branch->kind = block->branch;
	branch->end = block->address + block->size;
	return predicted;
}

void pipeline_run(struct pipeline *pipeline, const struct trace *trace, struct cost *costs)
{
	struct backend *backend = &pipeline->backend;
	struct window *window = &backend->window;
	const uint64_t *addresses = trace->addresses;

	window_start_trace(window, costs, trace->block_count);
	for (size_t i = 0; i < trace->block_count; i++) {
		costs[i] = (struct cost){0};
		costs[i].parts[COST_INSTRUCTIONS] = trace->blocks[i]->mean.parts[COST_INSTRUCTIONS];
	}
	for (size_t i = 0; i < trace->block_count; i++) {
		const struct block *block = trace->blocks[i];

		if (!enter(pipeline, block)) {
			window_misspeculate(window, backend->last_done, MODEL_BRANCH_MISPREDICTS);
			frontend_restart(&pipeline->frontend, window->cycle);
		}
		if (block->instructions[0].operation == OP_STRING_STEP)
			frontend_restart(&pipeline->frontend, window->cycle);
		window->execution++;
		backend_run(backend, block, addresses,
			    frontend_fetch(&pipeline->frontend, block, window->cycle));
		addresses += block->address_count;
	}
}

void pipeline_warm(struct pipeline *pipeline, const struct trace *trace)
{
	uint64_t cycle = pipeline->backend.window.cycle;

	for (size_t i = 0; i < trace->block_count; i++) {
		enter(pipeline, trace->blocks[i]);
		frontend_fetch(&pipeline->frontend, trace->blocks[i], cycle);
	}
	frontend_restart(&pipeline->frontend, cycle);
	memory_warm(&pipeline->memory, trace);
}

void pipeline_interrupt(struct pipeline *pipeline)
{
	pipeline->pending.kind = BRANCH_NONE;
	predictor_forget_calls(&pipeline->predictor);
}
