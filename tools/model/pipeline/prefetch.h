/* SPDX-License-Identifier: MIT */
/* Tells how well hardware prefetchers would have foreseen an access. */
#ifndef PIPELINE_PREFETCH_H
#define PIPELINE_PREFETCH_H

#include "core.h"

/* At this confidence a prefetch is early enough to hide all the latency; below it, a part. */
#define PREFETCH_CONFIDENT 4

#define PREFETCH_STRIDES 256
#define PREFETCH_STREAMS 32

struct prefetcher {
	struct stride {
		uint64_t address;
		int64_t step;
		uint32_t confidence;
	} strides[PREFETCH_STRIDES];
	struct stream {
		uint64_t line;
		uint32_t confidence;
	} streams[PREFETCH_STREAMS];
	uint32_t oldest_stream;
	uint32_t stride_limit;
};

/* Trains on every access by the instruction at @pc, and returns the confidence in this one. */
uint32_t prefetch_stride(struct prefetcher *prefetcher, uint64_t pc, uint64_t address);

/* The same for runs of nearby lines, by any instruction. Trains on misses only. */
uint32_t prefetch_stream(struct prefetcher *prefetcher, uint64_t line);

#endif
