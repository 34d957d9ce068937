/* SPDX-License-Identifier: MIT */
/* One core: prediction, fetch, execution and memory, driven by a trace. */
#ifndef PIPELINE_PIPELINE_H
#define PIPELINE_PIPELINE_H

#include "backend.h"

struct pipeline {
	struct model_core core;
	struct branch pending; /* ends the latest block; the next one tells where it went */
	struct memory memory;
	struct predictor predictor;
	struct frontend frontend;
	struct backend backend;
};

struct pipeline *pipeline_create(const struct model_core *core, pipeline_allocator allocate);

/* Models @trace in detail, and gives the cost of each of its executions in @costs. */
void pipeline_run(struct pipeline *pipeline, const struct trace *trace, struct cost *costs);

/* Trains the predictor and fills all caches, while no time passes. */
void pipeline_warm(struct pipeline *pipeline, const struct trace *trace);

/* Tells that the next trace does not follow from the last. */
void pipeline_interrupt(struct pipeline *pipeline);

#endif
