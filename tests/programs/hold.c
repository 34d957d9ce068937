/*
 * Runs a command while a software counter stays open. The kernel patches its own code when the
 * first counter opens and the last closes, which the emulator does not always survive.
 */
#include "tests/programs/known.h"
#include <linux/perf_event.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

int main(int argc, char **argv)
{
	struct perf_event_attr attr = {
		.type = PERF_TYPE_SOFTWARE, .size = sizeof(attr), .config = PERF_COUNT_SW_DUMMY};
	int status;

	REQUIRE(argc > 1 &&
		syscall(SYS_perf_event_open, &attr, 0, -1, -1, PERF_FLAG_FD_CLOEXEC) >= 0);
	if (fork() == 0) {
		execvp(argv[1], argv + 1);
		_exit(127);
	}
	REQUIRE(wait(&status) > 0);
	return WIFEXITED(status) ? WEXITSTATUS(status) : 1;
}
