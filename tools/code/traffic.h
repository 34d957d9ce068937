/* Sampled loads and stores, gathered by cache line. */
#ifndef TOOLS_CODE_TRAFFIC_H
#define TOOLS_CODE_TRAFFIC_H

#include "tools/code/spaces.h"

/* As the kernel writes it, for MEMORY_SAMPLE_TYPE. */
struct memory_sample {
	uint64_t ip;
	int pid, tid;
	uint64_t time, address;
	union perf_mem_data_src source;
};

#define MEMORY_SAMPLE_TYPE                                                                         \
	(PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_ADDR |                  \
	 PERF_SAMPLE_DATA_SRC)

/* Start it zeroed, but for `spaces`. */
struct traffic {
	struct spaces *spaces;
	struct line *lines;
	struct touch *touches;
	uint64_t loads, stores, contended_loads;
};

void traffic_add(struct traffic *traffic, const struct memory_sample *sample, bool is_store);

/*
 * Moves the lines that threads share to the table, the most contended first. With `by_hits`, it
 * takes all lines, by their loads that hit any cache level.
 */
void traffic_close(struct traffic *traffic, struct table *table, bool by_hits);

#endif
