/* SPDX-License-Identifier: MIT */
/* Caches and TLBs: where a line is, and when it arrives. */
#ifndef PIPELINE_MEMORY_H
#define PIPELINE_MEMORY_H

#include "block.h"
#include "cache.h"
#include "prefetch.h"

enum memory_level {
	LEVEL_L1,
	LEVEL_L2,
	LEVEL_L3,
	LEVEL_DRAM,
	LEVELS
};

#define MEMORY_MAX_OUTSTANDING 64
#define MEMORY_FILLS 512
#define MEMORY_LINE_FILTER 4096
#define MEMORY_CODE_FILTER 512
#define MEMORY_PAGE_FILTER 512

struct arrival {
	uint64_t cycle;
	enum memory_level level;
};

struct memory {
	const struct model_core *core;
	struct cache l1i, l1d, l2, l3, itlb, dtlb, stlb, code_stlb;
	struct prefetcher prefetcher;
	uint32_t latency[LEVELS];
	uint32_t line_cycles[LEVELS];

	uint64_t last_code_miss; /* the line after it is prefetched */
	uint64_t bus_free[LEVELS];
	uint64_t miss_buffer_free[MEMORY_MAX_OUTSTANDING];
	uint64_t walker_free[MEMORY_MAX_OUTSTANDING];
	struct fill {
		uint64_t line;
		struct arrival arrival;
	} fills[MEMORY_FILLS];

	/* Skimming ignores what these direct-mapped filters saw lately: the caches still have it.
	 */
	uint32_t recent_data[MEMORY_LINE_FILTER];
	uint32_t recent_code[MEMORY_CODE_FILTER];
	uint32_t recent_pages[MEMORY_PAGE_FILTER];
	uint32_t skims;
};

void memory_init(struct memory *memory, const struct model_core *core, pipeline_allocator allocate);

/*
 * When the data at @address reaches the instruction at @pc, which was dispatched in cycle
 * @dispatched and asks in cycle @issued. Only @dispatched has to grow from call to call.
 */
struct arrival memory_access(struct memory *memory, uint64_t pc, uint64_t address,
			     uint64_t dispatched, uint64_t issued);

/* The cycles that fetching the code at @address takes beyond those of a hit. */
uint32_t memory_fetch(struct memory *memory, uint64_t address);

/* Updates all the data caches and TLBs for @trace, without timing. */
void memory_warm(struct memory *memory, const struct trace *trace);

/* Brings in the lines that something outside the trace, such as the kernel, has written. */
void memory_note_written(struct memory *memory, uint64_t address, uint64_t size);

/* Updates only what remembers for long: L2, L3 and second TLB. Returns the misses in the L2. */
uint32_t memory_skim(struct memory *memory, const struct trace *trace);

#endif
