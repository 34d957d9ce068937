/* Counts what a piece of code costs, for us and for a peer alike. */
#ifndef TESTS_PROGRAMS_COST_H
#define TESTS_PROGRAMS_COST_H

#include "tests/programs/known.h"
#include <x86intrin.h>

enum {
	CALLS = 1000,
	TRIES = 9
};

static void just_the_work(long call)
{
	chase();
}

/* The least of several tries, which sheds timer ticks. PMU_VM_TALLIES stands for the time stamp. */
__attribute__((noinline)) static double least(void (*volatile body)(long), enum pmu_vm_tally what)
{
	static long call;
	double best = INFINITY;

	for (int try = 0; try < TRIES; try++) {
		uint64_t before = what == PMU_VM_TALLIES
					  ? __rdtsc()
					  : pmu_vm_tally(what, 0) + pmu_vm_tally(what, 1);

		for (int i = 0; i < CALLS; i++)
			body(call++);
		best = fmin(best,
			    (double)((what == PMU_VM_TALLIES
					      ? __rdtsc()
					      : pmu_vm_tally(what, 0) + pmu_vm_tally(what, 1)) -
				     before));
	}
	return best / CALLS;
}

/* Instructions, system calls and RDPMCs a call; or with CYCLES set, reference cycles. */
static void print_cost(void (*body)(long), long warm_up)
{
	static const enum pmu_vm_tally emulated[] = {PMU_VM_INSTRUCTIONS, PMU_VM_SYSCALLS,
						     PMU_VM_RDPMCS};

	for (long call = 0; call < warm_up; call++)
		body(call);
	if (getenv("CYCLES"))
		printf("%.0f", least(body, PMU_VM_TALLIES) - least(just_the_work, PMU_VM_TALLIES));
	for (size_t i = 0; i < 3 && !getenv("CYCLES"); i++)
		printf(i ? "\t%.2f" : "%.0f",
		       least(body, emulated[i]) - least(just_the_work, emulated[i]));
	putchar('\n');
}

#endif
