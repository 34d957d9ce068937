/* Two regions of known slots. Usage: work_and_stalls WORK STALLS, the rounds of each in "solve". */
#include "tests/vm/guest.h"
#include <stdlib.h>
#include <topdown.h>

int main(int argc, char **argv)
{
	if (argc != 3)
		return 2;

	long work = strtol(argv[1], NULL, 10), stalls = strtol(argv[2], NULL, 10);

	TOPDOWN_BEGIN("parse");
	for (int i = 0; i < 1000; i++) {
		PMU_VM_SPEND(PMU_VM_MISPREDICTS, 150000);
		PMU_VM_SPEND(PMU_VM_FETCH_LATENCY, 50000);
	}
	TOPDOWN_END();
	TOPDOWN_BEGIN("solve");
	for (long i = 0; i < work; i++)
		PMU_VM_SPEND(PMU_VM_LIGHT_OPS, 1000000);
	for (long i = 0; i < stalls; i++)
		PMU_VM_SPEND(PMU_VM_MEMORY_BOUND, 1000000);
	TOPDOWN_END();
	return 0;
}
