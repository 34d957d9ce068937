/* Work with known answers on the emulated PMU. Each spends 100,000 slots. */
#ifndef TESTS_PROGRAMS_KNOWN_H
#define TESTS_PROGRAMS_KNOWN_H

#include "tests/vm/guest.h"
#include <math.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define INLINE static inline __attribute__((always_inline))
#define UNIT 1e5

/* 10% retiring, 90% backend bound. */
INLINE void chase(void)
{
	PMU_VM_SPEND(PMU_VM_LIGHT_OPS, 10000);
	PMU_VM_SPEND(PMU_VM_MEMORY_BOUND, 90000);
}

/* 20% retiring, 60% bad speculation, 20% frontend bound. */
INLINE void branch(void)
{
	PMU_VM_SPEND(PMU_VM_LIGHT_OPS, 20000);
	PMU_VM_SPEND(PMU_VM_MISPREDICTS, 60000);
	PMU_VM_SPEND(PMU_VM_FETCH_LATENCY, 20000);
}

/* 80% retiring, 20% backend bound. */
INLINE void crunch(void)
{
	PMU_VM_SPEND(PMU_VM_LIGHT_OPS, 80000);
	PMU_VM_SPEND(PMU_VM_CORE_BOUND, 20000);
}

/* Takes time and next to no slots, so that threads are preempted and groups take turns. */
INLINE void dawdle(void)
{
#pragma GCC unroll 16
	for (int i = 0; i < 16; i++)
		pmu_vm_tally(PMU_VM_INSTRUCTIONS, 0);
}

/* 10^10 retiring slots. */
INLINE void long_work(void)
{
	for (int i = 0; i < 10000; i++)
		PMU_VM_SPEND(PMU_VM_LIGHT_OPS, 1000000);
}

INLINE void move_to(int cpu)
{
	cpu_set_t set;

	CPU_ZERO(&set);
	CPU_SET(cpu, &set);
	sched_setaffinity(0, sizeof(set), &set);
}

#define REQUIRE(condition)                                                                         \
	do {                                                                                       \
		if (!(condition)) {                                                                \
			fprintf(stderr, "%s:%d: not so: %s\n", __FILE__, __LINE__, #condition);    \
			exit(1);                                                                   \
		}                                                                                  \
	} while (0)

struct scenario {
	const char *name;
	void (*run)(void);
};

/* Runs the one that the first argument names. The list ends with an empty one. */
static inline int run_scenario(const struct scenario *scenario, int argc, char **argv)
{
	for (; argc > 1 && scenario->name; scenario++) {
		if (strcmp(scenario->name, argv[1]) == 0) {
			scenario->run();
			return 0;
		}
	}
	fputs("no such scenario\n", stderr);
	return 2;
}

#endif
