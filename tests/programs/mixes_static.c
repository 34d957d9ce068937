/* Programs with known breakdowns that know nothing of libtopdown. */
#include "tests/programs/known.h"
#include <pthread.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static long rounds = 100000;

#define WORKER(name, work, times)                                                                  \
	static void *name(void *unused)                                                            \
	{                                                                                          \
		pthread_setname_np(pthread_self(), #name);                                         \
		for (long i = 0; i < (times)*rounds; i++) {                                        \
			work();                                                                    \
			dawdle();                                                                  \
		}                                                                                  \
		return unused;                                                                     \
	}

WORKER(chaser, chase, 2)
WORKER(brancher, branch, 1)
WORKER(cruncher, crunch, 1)

/* Two threads and a child process: 30%, 15%, 5% and 50% of 400,000 slots a round. */
static void threads(void)
{
	pthread_t first, second;

	if (fork() == 0) {
		cruncher(NULL);
		_exit(0);
	}
	REQUIRE(pthread_create(&first, NULL, chaser, NULL) == 0 &&
		pthread_create(&second, NULL, brancher, NULL) == 0);
	pthread_join(first, NULL);
	pthread_join(second, NULL);
	wait(NULL);
}

/* 10^10 retiring slots at once, then 10^10 backend-bound slots in 2,000 short time slices. */
static void phases(void)
{
	long_work();
	for (int slice = 0; slice < 2000; slice++) {
		for (int i = 0; i < 5; i++)
			PMU_VM_SPEND(PMU_VM_MEMORY_BOUND, 1000000);
		usleep(50);
	}
}

static void *briefly(void *unused)
{
	crunch();
	return unused;
}

/* As many short-lived threads as there are rounds. */
static void churn(void)
{
	for (long i = 0; i < rounds; i++) {
		pthread_t thread;

		REQUIRE(pthread_create(&thread, NULL, briefly, NULL) == 0);
		pthread_join(thread, NULL);
	}
}

static pthread_barrier_t all_started;

static void *waiting(void *unused)
{
	pthread_barrier_wait(&all_started);
	return briefly(unused);
}

/* As many threads at once as there are rounds. */
static void crowd(void)
{
	pthread_t *crowd = calloc(rounds, sizeof(*crowd));

	REQUIRE(crowd && pthread_barrier_init(&all_started, NULL, rounds) == 0);
	for (long i = 0; i < rounds; i++)
		REQUIRE(pthread_create(&crowd[i], NULL, waiting, NULL) == 0);
	for (long i = 0; i < rounds; i++)
		pthread_join(crowd[i], NULL);
	free(crowd);
}

/* One kind of work, a pause of a third of a second, then another. */
static void changes(void)
{
	cruncher(NULL);
	usleep(333000);
	chaser(NULL);
}

/* Waits for a line, so that it can be attached to first. */
static void later(void)
{
	REQUIRE(getchar() != EOF);
	threads();
}

static void avx512(void)
{
	__asm__ volatile(
		".byte 0x62, 0xf1, 0x7d, 0x48, 0xef, 0xc0"); /* vpxord %zmm0, %zmm0, %zmm0 */
}

int main(int argc, char **argv)
{
	if (argc > 2)
		rounds = strtol(argv[2], NULL, 10);
	return run_scenario((struct scenario[]){{"threads", threads},
						{"phases", phases},
						{"churn", churn},
						{"crowd", crowd},
						{"changes", changes},
						{"later", later},
						{"avx512", avx512},
						{0}},
			    argc, argv);
}
