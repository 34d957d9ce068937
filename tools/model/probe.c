// SPDX-License-Identifier: MIT
#include "probe.h"

#include <math.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>

#include "workload.h"

#define KIB ((size_t)1024)
#define PAGE (4 * KIB)
#define LARGEST (256 * KIB * KIB)
#define TRIES 5
#define STEPS 32768
#define MAX_WARMING_STEPS (512 * KIB)

struct probe {
	char *memory;
	double clock;
};

/* CPU time, and always the least of several tries: other work can only slow a loop down. */
static double now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
	return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

static void keep_least(double *least, double start)
{
	double elapsed = now() - start;

	if (elapsed < *least)
		*least = elapsed;
}

double model_probe_clock(void)
{
	const int rounds = 50000;
	double least = INFINITY;
	uint64_t sum = 0, step = 1;

	OPAQUE(step); /* some cores add constants in no time at all */
	for (int try = 0; try < 8 * TRIES; try++) {
		double start = now();

		for (int i = 0; i < rounds; i++) {
			TIMES_16(TIMES_4(sum += step; OPAQUE(sum);))
		}
		keep_least(&least, start);
	}
	return rounds * 64 / least;
}

/* The cycles of one load among @count lines that lie @spacing apart. */
static double latency(const struct probe *probe, size_t count, size_t spacing)
{
	double least = INFINITY;

	workload_link(probe->memory, count, spacing);

	const void *at = workload_chase(probe->memory, min_u64(count, MAX_WARMING_STEPS) & ~15ULL);

	for (int try = 0; try < TRIES; try++) {
		double start = now();

		at = workload_chase(at, STEPS);
		keep_least(&least, start);
	}
	return least * probe->clock / STEPS;
}

static double latency_within(const struct probe *probe, size_t size)
{
	return latency(probe, size / WORKLOAD_LINE, WORKLOAD_LINE);
}

static double line_cycles(const struct probe *probe, size_t size)
{
	double least = INFINITY;

	for (int try = 0; try < TRIES; try++) {
		double start = now();

		workload_stream(probe->memory, size);
		keep_least(&least, start);
	}
	return least * probe->clock * WORKLOAD_LINE / (double)size;
}

/* What a miss in every TLB adds: the same number of lines, each on its own page or packed. */
static double walk_cycles(const struct probe *probe, const struct model_core *core)
{
	size_t lines = 2 * (size_t)core->stlb_entries;

	return latency(probe, lines, PAGE + WORKLOAD_LINE) - latency(probe, lines, WORKLOAD_LINE);
}

/* The size at which a chase is half way from the L3's latency to memory's. */
static size_t l3_size(const struct probe *probe, size_t size, double near, double far)
{
	double half_way = (near + far) / 2;

	for (; size < LARGEST / 4; size += size / 2) {
		double next = latency_within(probe, size + size / 2);

		if (next > half_way)
			return size +
			       (size_t)((double)size / 2 * (half_way - near) / (next - near));
		near = next;
	}
	return size;
}

/*
 * A hypervisor can stop loads from passing stores, against Spectre, without telling its guest. Here
 * each store's address comes from a load and two multiplications: a chain only if that is so.
 */
static bool loads_pass_stores(const struct probe *probe)
{
	const int rounds = 10000, chain_cycles = 9;
	volatile uint64_t *words = (volatile uint64_t *)probe->memory;
	double least = INFINITY;

	words[0] = 0;
	for (int try = 0; try < TRIES; try++) {
		double start = now();

		for (int i = 0; i < rounds; i++) {
			TIMES_16({
				uint64_t zero = words[0];

				words[zero * zero * zero + 16] = 1;
			})
		}
		keep_least(&least, start);
	}
	return least * probe->clock / (rounds * 16) < chain_cycles;
}

/* A probe that was badly disturbed must not give an absurd core. */
static void settle(uint32_t *parameter, double measured, uint32_t most_factor)
{
	double low = (double)*parameter / most_factor, high = (double)*parameter * most_factor;

	*parameter = (uint32_t)(measured > high ? high : measured > low ? measured + 0.5 : low + 1);
}

bool model_probe_memory(struct model_core *core)
{
	struct probe probe = {
		.memory = mmap(NULL, LARGEST, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS,
			       -1, 0),
		.clock = model_probe_clock(),
	};

	if (probe.memory == MAP_FAILED)
		return false;

	size_t beyond_l2 = 3 * KIB * core->l2_kib;
	double far = latency_within(&probe, LARGEST), near = latency_within(&probe, beyond_l2);
	double walk = walk_cycles(&probe, core);

	settle(&core->l3_kib, (double)l3_size(&probe, beyond_l2, near, far) / KIB, 8);
	settle(&core->l3_latency, near, 2);
	settle(&core->page_walk_latency, walk - core->l2_latency, 8);
	/* The model adds the walk, whose last entry comes from the L3 when there are this many. */
	settle(&core->dram_latency, far - core->page_walk_latency - core->l3_latency, 3);
	settle(&core->l3_line_cycles, line_cycles(&probe, beyond_l2), 3);
	settle(&core->dram_line_cycles, line_cycles(&probe, LARGEST), 4);
	core->store_bypass = loads_pass_stores(&probe);
	munmap(probe.memory, LARGEST);
	return true;
}
