/* Runs a command on the emulated machine's one processor, and prints its instructions and peak KB.
 */
#include "tests/programs/known.h"
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static uint64_t instructions(void)
{
	return pmu_vm_tally(PMU_VM_INSTRUCTIONS, 0) + pmu_vm_tally(PMU_VM_INSTRUCTIONS, 1);
}

int main(int argc, char **argv)
{
	uint64_t least = UINT64_MAX;
	struct rusage usage = {0};

	REQUIRE(argc > 2 && sysconf(_SC_NPROCESSORS_ONLN) == 1);
	for (long tries = strtol(argv[1], NULL, 10); tries > 0; tries--) {
		uint64_t before = instructions();
		int status;

		if (fork() == 0) {
			if (freopen("/dev/null", "w", stdout) && freopen("/dev/null", "w", stderr))
				execvp(argv[2], argv + 2);
			_exit(127);
		}
		REQUIRE(wait4(-1, &status, 0, &usage) > 0 && status == 0);
		least = instructions() - before < least ? instructions() - before : least;
	}
	printf("%lu %ld\n", (unsigned long)least, usage.ru_maxrss);
	return 0;
}
