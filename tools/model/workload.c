// SPDX-License-Identifier: MIT
#include "workload.h"

/* A permutation of the numbers below 2 to the power of @bits that no prefetcher sees through. */
static uint64_t scramble(uint64_t number, unsigned int bits)
{
	for (int round = 0; round < 3; round++) {
		number = workload_random(number) & ((1ULL << bits) - 1);
		number ^= number >> (bits / 2 + 1);
	}
	return number;
}

void workload_link(void *memory, size_t count, size_t spacing)
{
	void *first = memory, **last = &first;
	unsigned int bits = 1;

	while (1ULL << bits < count)
		bits++;
	for (uint64_t i = 0; i < 1ULL << bits; i++) {
		uint64_t index = scramble(i, bits);

		if (index < count) {
			*last = (char *)memory + index * spacing;
			last = *last;
		}
	}
	*last = first;
}

const void *workload_chase(const void *start, size_t steps)
{
	for (; steps; steps -= 16) {
		TIMES_16(start = *(const void *const volatile *)start;)
	}
	return start;
}

uint64_t workload_stream(const void *memory, size_t size)
{
	const volatile uint64_t *word = memory, *end = word + size / sizeof(*word);
	uint64_t sum = 0;

	for (; word < end; word += WORKLOAD_LINE / sizeof(*word))
		sum += *word;
	return sum;
}
