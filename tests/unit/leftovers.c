#include "tools/measure/leftovers.h"
#include <criterion/criterion.h>

Test(leftovers, another_threads_slots_are_taken_out)
{
	struct leftovers leftovers = {
		EV(SLOTS) | EV(CYCLES) | EV(METRIC_RETIRING) | EV(METRIC_BACKEND), 5};
	struct td_group_values sound = {.values = {1000000, 200000, 1000000, 0}};
	struct td_group_values spoilt = {.values = {9000000, 400000, 2000000, 7000000}};

	cr_expect_eq(leftovers_find(&leftovers, &sound), 0);
	cr_expect_eq(leftovers_find(&leftovers, &spoilt), 1000000);
	leftovers_remove(&leftovers, spoilt.values);
	cr_expect_arr_eq(spoilt.values, ((uint64_t[]){2000000, 400000, 2000000, 0}),
			 4 * sizeof(uint64_t));
}
