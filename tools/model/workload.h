/* SPDX-License-Identifier: MIT */
/* Loops that the memory probe times and the validation kernels run. */
#ifndef MODEL_WORKLOAD_H
#define MODEL_WORKLOAD_H

#include <stddef.h>
#include <stdint.h>

#define WORKLOAD_LINE 64

/* Makes the compiler compute @value here, and forget what it knows about it. */
#define OPAQUE(value) __asm__ volatile("" : "+r"(value))

#define TIMES_4(code) code code code code
#define TIMES_16(code) TIMES_4(TIMES_4(code))

/* The next of a fixed sequence; its high bits are the random ones. */
static inline uint64_t workload_random(uint64_t state)
{
	return state * 6364136223846793005ULL + 1442695040888963407ULL;
}

/* Links @count pointers, @spacing bytes apart from @memory on, into one cycle of random order. */
void workload_link(void *memory, size_t count, size_t spacing);

/* Follows @steps links, a multiple of 16, and returns where that leads. */
const void *workload_chase(const void *start, size_t steps);

/* Reads one word of each line, in order. */
uint64_t workload_stream(const void *memory, size_t size);

#endif
