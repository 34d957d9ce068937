/* A ucontext scheduler. Each fibre keeps its own open regions and its own totals. */
#include <stdio.h>
#include <topdown.h>
#include <ucontext.h>

enum {
	FIBRES = 2,
	TURNS = 100
};

static struct fibre {
	ucontext_t registers;
	struct topdown_context slots;
	char stack[1 << 17];
} scheduler, fibres[FIBRES], *running = &scheduler;

static void switch_to(struct fibre *next)
{
	struct fibre *previous = running;

	running = next;
	topdown_switch(&previous->slots, &next->slots);
	swapcontext(&previous->registers, &next->registers);
}

static void compute(int divides)
{
	volatile unsigned long value = 1;

	for (unsigned long i = 1; i < 10000; i++)
		value = divides ? ~0ul / (value | i) : i;
}

static void work(void)
{
	int divides = running == &fibres[1];

	TOPDOWN_BEGIN(divides ? "dividing" : "counting");
	for (int turn = 0; turn < TURNS; turn++) {
		compute(divides);
		switch_to(&scheduler);
	}
	TOPDOWN_END();
	switch_to(&scheduler);
}

int main(void)
{
	scheduler.slots = (struct topdown_context)TOPDOWN_INIT(topdown_context);
	for (struct fibre *fibre = fibres; fibre < fibres + FIBRES; fibre++) {
		fibre->slots = (struct topdown_context)TOPDOWN_INIT(topdown_context);
		getcontext(&fibre->registers);
		fibre->registers.uc_stack =
			(stack_t){.ss_sp = fibre->stack, .ss_size = sizeof(fibre->stack)};
		makecontext(&fibre->registers, work, 0);
	}
	for (int turn = 0; turn < FIBRES * (TURNS + 1); turn++)
		switch_to(&fibres[turn % FIBRES]);
	for (int i = 0; i < FIBRES; i++) {
		struct topdown_breakdown done = TOPDOWN_INIT(topdown_breakdown);

		topdown_context_read(&fibres[i].slots, &done);
		if (done.reason)
			printf("fibre %d: n/a, since %s\n", i, done.reason);
		else
			printf("fibre %d: %.0f%% backend bound\n", i, 100 * done.backend_bound);
	}
	return 0;
}
