/*
 * Two threads that share a struct falsely, a counter truly, and a padded struct not at all.
 * Usage: sharing [ROUNDS [padded|heap]]; `padded` uses only that, and `heap` a block as well.
 */
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#define OWN_LINE __attribute__((aligned(64)))
#define APART __attribute__((noinline, used))

static struct OWN_LINE tallies {
	volatile long produced, consumed;
} packed, *block;

static struct OWN_LINE {
	atomic_long value;
} counter;

static struct {
	OWN_LINE volatile long count;
} padded[2];

static long rounds = 1000000;
static const char *mode = "";
static pthread_barrier_t start;

APART static void produce(struct tallies *tallies)
{
	tallies->produced++;
}

APART static void consume(struct tallies *tallies)
{
	tallies->consumed++;
}

APART static void count_together(void)
{
	atomic_fetch_add(&counter.value, 1);
}

APART static void count_apart(int self)
{
	padded[self].count++;
}

static void keep_to_own_processor(int self)
{
	cpu_set_t allowed, own;

	CPU_ZERO(&own);
	sched_getaffinity(0, sizeof(allowed), &allowed);
	for (int cpu = 0; cpu < CPU_SETSIZE; cpu++)
		if (CPU_ISSET(cpu, &allowed) && self-- == 0)
			CPU_SET(cpu, &own);
	sched_setaffinity(0, sizeof(own), &own);
}

static void *work(void *argument)
{
	int self = *(int *)argument;
	void (*tally)(struct tallies *) = self ? consume : produce;

	keep_to_own_processor(self);
	pthread_barrier_wait(&start);
	for (long i = 0; i < rounds; i++) {
		count_apart(self);
		if (block) {
			tally(block);
		} else if (!*mode) {
			tally(&packed);
			count_together();
		}
	}
	return NULL;
}

int main(int argc, char **argv)
{
	static int numbers[] = {0, 1};
	pthread_t threads[2];

	if (argc > 1)
		rounds = strtol(argv[1], NULL, 10);
	if (argc > 2)
		mode = argv[2];
	if (strcmp(mode, "heap") == 0 && (block = aligned_alloc(sizeof(*block), sizeof(*block))))
		*block = (struct tallies){0};
	pthread_barrier_init(&start, NULL, 2);
	for (int i = 0; i < 2; i++)
		if (pthread_create(&threads[i], NULL, work, &numbers[i]))
			return 1;
	return pthread_join(threads[0], NULL) || pthread_join(threads[1], NULL);
}
