#include "tools/table/verdict.h"
#include <criterion/criterion.h>
#include <math.h>

#define LEVEL1 (EV(RETIRED) | EV(FRONTEND) | EV(BACKEND))
#define NEAR(got, wanted) cr_expect(fabs((got) - (wanted)) < 1e-6, "%f", got)

static struct td_breakdown of(struct td_reading *readings, unsigned count, uint64_t enabled,
			      bool hybrid)
{
	struct td_breakdown breakdown;
	struct td_sum sum = {0};

	td_sum_span(&sum, &(struct td_span){readings, count, enabled, hybrid}, TD_ALL_CORES);
	td_sum_divide(&sum, &breakdown);
	return breakdown;
}

static struct td_breakdown of_icelake(uint64_t retired, uint64_t frontend, uint64_t backend,
				      uint64_t running)
{
	return of(&(struct td_reading){&td_icelake, 0, EV(SLOTS) | LEVEL1, running, 0,
				       (uint64_t[]){1000, retired, frontend, backend}},
		  1, 100, false);
}

Test(breakdown, a_small_excess_is_floored_and_renormalised)
{
	struct td_breakdown got = of_icelake(510, 0, 510, 100);

	NEAR(got.share[TD_RETIRING], 0.5);
	NEAR(got.share[TD_BAD_SPECULATION], 0);
	cr_expect(isnan(got.share[TD_MEMORY_BOUND]));
}

Test(breakdown, a_large_excess_is_withheld)
{
	struct td_breakdown got = of_icelake(600, 0, 600, 100);

	cr_expect(got.doubt == TD_INCONSISTENT && isnan(got.share[TD_RETIRING]));
}

Test(breakdown, multiplexing_is_scaled_and_shown)
{
	NEAR(of_icelake(500, 0, 500, 25).slots, 4000);
	NEAR(of_icelake(500, 0, 500, 25).coverage, 0.25);
	cr_expect(of_icelake(0, 0, 0, 0).doubt == TD_NOT_COUNTED &&
		  isnan(of_icelake(0, 0, 0, 0).slots));
}

Test(breakdown, core_types_add_by_slots_and_are_not_scaled)
{
	struct td_reading readings[] = {
		{&td_sapphirerapids, 0, EV(SLOTS) | LEVEL1, 10, 0, (uint64_t[]){3000, 3000, 0, 0}},
		{&td_gracemont, 1, EV(CYCLES) | LEVEL1, 40, 0, (uint64_t[]){200, 0, 0, 1000}},
	};
	struct td_breakdown got = of(readings, 2, 100, true);

	NEAR(got.slots, 4000);
	NEAR(got.share[TD_RETIRING], 0.75);
	NEAR(got.coverage, 0.5);
}

Test(breakdown, a_group_that_never_ran_leaves_its_nodes_unknown)
{
	struct td_reading readings[] = {
		{&td_skylake, 0, EV(CYCLES) | EV(RETIRED) | EV(ISSUED) | EV(FRONTEND), 100, 0,
		 (uint64_t[]){250, 400, 500, 100}},
		{&td_skylake, 0, EV(CYCLES) | EV(RECOVERY), 0, 0, (uint64_t[]){0, 0}},
	};
	struct td_breakdown got = of(readings, 2, 100, false);

	NEAR(got.share[TD_RETIRING], 0.4);
	cr_expect(got.doubt == TD_MISSING_EVENTS && isnan(got.share[TD_BACKEND_BOUND]));
}

Test(breakdown, random_counts_give_whole_shares_or_none)
{
	unsigned seed = 1;

	for (int trial = 0; trial < 5000; trial++) {
		const struct td_uarch *uarch = td_uarchs[trial % 17];
		td_event_set events = EV(CYCLES) | uarch->level1 | uarch->level2;
		uint64_t values[TD_EVENTS] = {1000};

		for (int i = 1; i < td_count_bits(events); i++)
			values[i] = rand_r(&seed) % 8 ? rand_r(&seed) % 2000 : 0;

		struct td_breakdown got =
			of(&(struct td_reading){uarch, 0, events, 1, 0, values}, 1, 1, false);
		double sum = isnan(got.share[TD_SMT_CONTENTION]) ? 0 : got.share[TD_SMT_CONTENTION];

		for (int node = 0; node < TD_NODES; node++)
			cr_assert(!(got.share[node] < 0 || got.share[node] > 1 + 1e-9));
		for (int node = 0; node < TD_PARENTS; node++) {
			sum += got.share[node];
			cr_assert(!(fabs(got.share[td_first_child(node)] +
					 got.share[td_first_child(node) + 1] - got.share[node]) >
				    1e-9),
				  "%s", uarch->name);
		}
		cr_assert(got.doubt != TD_SOUND || fabs(sum - 1) < 1e-9);
	}
}

static struct verdict verdict_on(uint64_t retired, uint64_t frontend, uint64_t backend)
{
	return verdict_of(&(struct result){.table = &(struct table){0},
					   .total = of_icelake(retired, frontend, backend, 100)});
}

Test(verdict, names_the_stall_a_tie_or_none)
{
	cr_expect_eq(verdict_on(400, 100, 450).node, TD_BACKEND_BOUND);
	cr_expect_eq(verdict_on(200, 390, 400).tied, TD_FRONTEND_BOUND);
	cr_expect_eq(verdict_on(800, 0, 200).node, TD_RETIRING);
	cr_expect_eq(verdict_on(900, 0, 900).node, -1);
}
