/* A SIGPROF profiler: each tick's slots go to the phase that the program is in. */
#include <signal.h>
#include <stdio.h>
#include <sys/time.h>
#include <topdown.h>

static volatile sig_atomic_t phase;
static struct topdown_sample last = TOPDOWN_INIT(topdown_sample);
static struct {
	double slots, backend;
} phases[2];

static void on_tick(int number)
{
	struct topdown_sample now = TOPDOWN_INIT(topdown_sample);
	struct topdown_breakdown since = TOPDOWN_INIT(topdown_breakdown);

	(void)number;
	if (topdown_sample(&now))
		return;
	if (topdown_subtract(&last, &now, &since) == 0 && !since.reason) {
		phases[phase].slots += since.slots;
		phases[phase].backend += since.slots * since.backend_bound;
	}
	last = now;
}

int main(void)
{
	struct topdown_error error = TOPDOWN_INIT(topdown_error);
	volatile unsigned long value = 1;

	if (topdown_thread_open(NULL, &error)) {
		fprintf(stderr, "%s. %s\n", error.message, error.fix);
		return 1;
	}
	topdown_sample(&last);
	sigaction(SIGPROF, &(struct sigaction){.sa_handler = on_tick}, NULL);
	setitimer(ITIMER_PROF, &(struct itimerval){{0, 4000}, {0, 4000}}, NULL);

	for (long i = 1; i < 20000000; i++)
		value = i;
	phase = 1;
	for (long i = 1; i < 5000000; i++)
		value = ~0ul / (value | i);

	setitimer(ITIMER_PROF, &(struct itimerval){0}, NULL);
	for (int i = 0; i < 2; i++)
		if (phases[i].slots > 0)
			printf("%s: %.0f%% backend bound\n", i ? "dividing" : "counting",
			       100 * phases[i].backend / phases[i].slots);
	topdown_thread_close();
	return 0;
}
