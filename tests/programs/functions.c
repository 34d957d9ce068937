/*
 * Functions with known breakdowns in the emulator, in a thread, a child and generated code.
 * Usage: functions [MILLISECONDS [brief|jit|library]]; `brief` calls take turns too fast to sample.
 *
 *               retiring  bad-spec  frontend  backend
 *   chaser        10%        0%        0%       90%
 *   brancher      20%       60%       20%        0%
 *   cruncher      80%        0%        0%       20%   in a thread
 *   fetcher       30%        0%       70%        0%   in a child
 */
#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#ifdef __x86_64__
#include "tests/vm/guest.h"
#else
#define PMU_VM_SPEND(leaf, slots)
#endif

#define APART __attribute__((noinline, used))
/* As a function's last statement, it keeps the frame pointer and rules out a tail call. */
#define KEEP_FRAME() __asm__ volatile("" : : "r"(__builtin_frame_address(0)))

static long milliseconds = 400, rounds = 200000;

/* As C++ and Rust would name them. */
static void cruncher(void) __asm__("_ZN4demo8cruncherIiEEvv");
static void fetcher(void) __asm__("_ZN4demo7fetcher17h0123456789abcdefE");

#define MIX(name, retiring, speculation, frontend, backend)                                        \
	APART static void name(void)                                                               \
	{                                                                                          \
		for (volatile long i = 0; i < rounds; i++) {                                       \
			PMU_VM_SPEND(PMU_VM_LIGHT_OPS, (retiring)*40);                             \
			PMU_VM_SPEND(PMU_VM_MISPREDICTS, (speculation)*40);                        \
			PMU_VM_SPEND(PMU_VM_FETCH_LATENCY, (frontend)*40);                         \
			PMU_VM_SPEND(PMU_VM_MEMORY_BOUND, (backend)*40);                           \
		}                                                                                  \
		KEEP_FRAME();                                                                      \
	}

MIX(chaser, 10, 0, 0, 90)
MIX(brancher, 20, 60, 20, 0)
MIX(cruncher, 80, 0, 0, 20)
MIX(fetcher, 30, 0, 70, 0)

static long own_milliseconds(void)
{
	struct timespec now;

	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
	return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

APART static void repeat(void (*work)(void))
{
	long end = own_milliseconds() + milliseconds;

	do
		work();
	while (own_milliseconds() < end);
	KEEP_FRAME();
}

APART static void take_turns(void)
{
	for (int i = 0; i < 1000; i++) {
		chaser();
		brancher();
	}
}

APART static void *thread_main(void *unused)
{
	repeat(cruncher);
	KEEP_FRAME();
	return unused;
}

APART static void call_library(void)
{
	double (*function)(double) = dlsym(dlopen("libm.so.6", RTLD_NOW), "erf");

	for (long i = 0; function && i < rounds; i++)
		function(0.5);
}

/* Its map stays behind, as a JIT's does. */
static void run_generated_code(void)
{
	/* For x86: mov $0x100000, %ecx; again: dec %ecx; jnz again; ret */
	static const unsigned char loop[] = {0xb9, 0, 0, 0x10, 0, 0xff, 0xc9, 0x75, 0xfc, 0xc3};
	void *code = mmap(NULL, sizeof(loop), PROT_READ | PROT_WRITE | PROT_EXEC,
			  MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	char path[32];

	snprintf(path, sizeof(path), "/tmp/perf-%d.map", getpid());

	FILE *map = fopen(path, "we");

	if (!map || code == MAP_FAILED)
		exit(1);
	fprintf(map, "%lx %zx jitted; <b>loop</b>\n", (unsigned long)code, sizeof(loop));
	fclose(map);
	repeat((void (*)(void))memcpy(code, loop, sizeof(loop)));
}

int main(int argc, char **argv)
{
	const char *mode = argc > 2 ? argv[2] : "";
	pthread_t thread;

	if (argc > 1)
		milliseconds = strtol(argv[1], NULL, 10);
	if (strcmp(mode, "jit") == 0) {
		run_generated_code();
		return 0;
	}
	if (strcmp(mode, "library") == 0) {
		repeat(call_library);
		return 0;
	}
	if (strcmp(mode, "brief") == 0) {
		rounds = 100;
		repeat(take_turns);
		return 0;
	}
	if (fork() == 0) {
		repeat(fetcher);
		return 0;
	}
	wait(NULL);
	if (pthread_create(&thread, NULL, thread_main, NULL))
		return 1;
	repeat(chaser);
	repeat(brancher);
	KEEP_FRAME();
	return pthread_join(thread, NULL);
}
