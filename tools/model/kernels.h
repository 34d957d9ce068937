/* SPDX-License-Identifier: MIT */
/* Small workloads whose bottleneck is known, for checking a source of counts. */
#ifndef MODEL_KERNELS_H
#define MODEL_KERNELS_H

#include <stddef.h>
#include <stdint.h>

struct model_kernel {
	const char *name;
	const char *category; /* the largest level-1 node, by its name in a saved run */
	const char *leaf;     /* the larger of its two level-2 nodes */
	size_t memory_size;
	void (*prepare)(void *memory, size_t size);
	uint64_t (*run)(const void *memory, size_t size);
};

extern const struct model_kernel model_kernels[];
extern const size_t model_kernel_count;

/*
 * Sets up a kernel's memory, which is not to be measured. Measure kernel->run(memory,
 * kernel->memory_size), then free() the memory. Returns NULL if there is not enough.
 */
void *model_kernel_prepare(const struct model_kernel *kernel);

#endif
