/*
 * Two steps of known slots. Usage: work_and_stalls WORK STALLS [plain]
 * WORK and STALLS are the second step's, in millions. "plain" marks no regions, whose counters
 * would take turns with those of perf stat.
 */
#include "tests/vm/guest.h"
#include <stdlib.h>
#include <topdown.h>

static void parse(void)
{
	for (int i = 0; i < 1000; i++) {
		PMU_VM_SPEND(PMU_VM_MISPREDICTS, 150000);
		PMU_VM_SPEND(PMU_VM_FETCH_LATENCY, 50000);
	}
}

static void solve(long work, long stalls)
{
	for (long i = 0; i < work; i++)
		PMU_VM_SPEND(PMU_VM_LIGHT_OPS, 1000000);
	for (long i = 0; i < stalls; i++)
		PMU_VM_SPEND(PMU_VM_MEMORY_BOUND, 1000000);
}

int main(int argc, char **argv)
{
	if (argc < 3)
		return 2;

	long work = strtol(argv[1], NULL, 10), stalls = strtol(argv[2], NULL, 10);

	if (argc > 3) {
		parse();
		solve(work, stalls);
		return 0;
	}
	TOPDOWN_BEGIN("parse");
	parse();
	TOPDOWN_END();
	TOPDOWN_BEGIN("solve");
	solve(work, stalls);
	TOPDOWN_END();
	return 0;
}
