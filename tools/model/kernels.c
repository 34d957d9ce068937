// SPDX-License-Identifier: MIT
#include "kernels.h"

#include <stdlib.h>
#include <string.h>

#include "workload.h"

/* Beyond what one thread keeps of any L3. */
#define LARGE_MEMORY ((size_t)256 << 20)

/* A line in four: the span defeats the TLBs and a quarter of the caches' sets, and links faster. */
static void link_lines(void *memory, size_t size)
{
	size_t spacing = 4 * (size_t)WORKLOAD_LINE;

	workload_link(memory, size / spacing, spacing);
}

static uint64_t pointer_chase(const void *memory, size_t size)
{
	(void)size;
	return (uintptr_t)workload_chase(memory, 1 << 20);
}

/* Pages that were never written would all be the kernel's one page of zeroes. */
static void touch_pages(void *memory, size_t size)
{
	for (size_t offset = 0; offset < size; offset += 4096)
		memset((char *)memory + offset, 1, 1);
}

static uint64_t stream(const void *memory, size_t size)
{
	uint64_t sum = 0;

	for (int pass = 0; pass < 8; pass++)
		sum += workload_stream(memory, size);
	return sum;
}

#define BRANCH_ON_NEXT_BIT                                                                         \
	bits += bits;                                                                              \
	if ((int64_t)bits < 0) {                                                                   \
		taken++;                                                                           \
		OPAQUE(taken);                                                                     \
	}

static uint64_t random_branches(const void *memory, size_t size)
{
	uint64_t state = 1, taken = 0;

	(void)memory, (void)size;
	for (int i = 0; i < 2000000; i++) {
		uint64_t bits = state = workload_random(state);

		TIMES_16(BRANCH_ON_NEXT_BIT)
	}
	return taken;
}

/* In floating point, where a division is one operation on every core and never microcode. */
static uint64_t divide_chain(const void *memory, size_t size)
{
	volatile double seed = 1.7320508;
	double dividend = seed, value = dividend / 3;

	(void)memory, (void)size;
	for (int i = 0; i < 2000000; i++) {
		TIMES_16(value = dividend / value;)
	}
	return (uint64_t)value;
}

#define ADD_TO(sum)                                                                                \
	(sum) += step;                                                                             \
	OPAQUE(sum);

/* Cores have more slots than integer units, so nops fill the difference. */
#define ADD_THREE(a, b, c) ADD_TO(a) ADD_TO(b) ADD_TO(c) __asm__ volatile("nop");

static uint64_t independent_alu(const void *memory, size_t size)
{
	uint64_t a = 0, b = 0, c = 0, d = 0, e = 0, f = 0, g = 0, h = 0, i = 0, step = 3;

	(void)memory, (void)size;
	OPAQUE(step);
	for (int round = 0; round < 35000000; round++) {
		TIMES_4(ADD_THREE(a, b, c) ADD_THREE(d, e, f) ADD_THREE(g, h, i))
	}
	return a + b + c + d + e + f + g + h + i;
}

/*
 * Short runs of code with a jump after each: 2 MiB in all, and more jumps than a branch target
 * buffer holds, so that fetch cannot run ahead of its misses.
 */
#if defined(__x86_64__)
#define JUMP "jmp"
#else
#define JUMP "b"
#endif

/* Apart from its loop, since a conditional branch on arm64 cannot reach across it. */
static __attribute__((noinline)) void run_through_code(void)
{
	__asm__ volatile(".rept 32768\n"
			 "nop\n" JUMP " 1f\n"
			 ".balign 64, 0\n"
			 "1:\n"
			 ".endr");
}

static uint64_t large_code(const void *memory, size_t size)
{
	(void)memory, (void)size;
	for (int pass = 0; pass < 800; pass++)
		run_through_code();
	return 0;
}

const struct model_kernel model_kernels[] = {
	{"pointer chase", "backend_bound", "memory_bound", LARGE_MEMORY, link_lines, pointer_chase},
	{"stream", "backend_bound", "memory_bound", LARGE_MEMORY, touch_pages, stream},
	{"random branches", "bad_speculation", "branch_mispredicts", 0, NULL, random_branches},
	{"divide chain", "backend_bound", "core_bound", 0, NULL, divide_chain},
	{"independent ALU work", "retiring", "light_operations", 0, NULL, independent_alu},
	{"large code", "frontend_bound", "fetch_latency", 0, NULL, large_code},
};

const size_t model_kernel_count = sizeof(model_kernels) / sizeof(model_kernels[0]);

void *model_kernel_prepare(const struct model_kernel *kernel)
{
	void *memory = aligned_alloc(WORKLOAD_LINE, kernel->memory_size + WORKLOAD_LINE);

	if (memory && kernel->prepare)
		kernel->prepare(memory, kernel->memory_size);
	return memory;
}
