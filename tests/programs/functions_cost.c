/* In the emulator: prints the instructions that all processors ran during a command. */
#include <sched.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#ifdef __x86_64__
#include "tests/vm/guest.h"
#else
#define pmu_vm_tally(which, in_kernel) (uint64_t)0
#endif

static uint64_t instructions_so_far(void)
{
	cpu_set_t all, one;
	uint64_t sum = 0;

	sched_getaffinity(0, sizeof(all), &all);
	for (int cpu = 0; cpu < CPU_COUNT(&all); cpu++) {
		CPU_ZERO(&one);
		CPU_SET(cpu, &one);
		sched_setaffinity(0, sizeof(one), &one);
		sum += pmu_vm_tally(PMU_VM_INSTRUCTIONS, 0);
		sum += pmu_vm_tally(PMU_VM_INSTRUCTIONS, 1);
	}
	sched_setaffinity(0, sizeof(all), &all);
	return sum;
}

int main(int argc, char **argv)
{
	uint64_t before = instructions_so_far();
	int status = 1;

	if (argc > 1 && fork() == 0) {
		dup2(STDERR_FILENO, STDOUT_FILENO);
		execvp(argv[1], argv + 1);
		_exit(127);
	}
	wait(&status);
	printf("%llu\n", (unsigned long long)(instructions_so_far() - before));
	return status != 0;
}
