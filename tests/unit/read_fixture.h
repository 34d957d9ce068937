/* Invented runs, for the tests of reading and comparing. */
#ifndef TESTS_UNIT_READ_FIXTURE_H
#define TESTS_UNIT_READ_FIXTURE_H

#include "tools/read/read.h"
#include "tools/render/render.h"
#include <criterion/criterion.h>
#include <math.h>

#define expect_near(actual, expected, tolerance)                                                   \
	cr_expect(fabs((actual) - (expected)) <= (tolerance), "%s is %.10g, not %.10g", #actual,   \
		  (double)(actual), (double)(expected))

#define expect_within(text, part)                                                                  \
	cr_expect((text) && strstr(text, part), "'%s' lacks '%s'", (text) ?: "(null)", part)

/* Slots by leaf, as Golden Cove's general counters would count them. */
struct work {
	double leaves[TD_LEAVES];
	double slots_per_cycle; /* 6 if 0 */
	double coverage;	/* 1 if 0 */
	const char *core;	/* "cpu" if NULL */
};

#define LEAF(node) [(node)-TD_LEVEL1_NODES]

void add_work(struct table *table, struct key key, struct work work);

/* Adds a run that took so many seconds, and returns its number. */
uint32_t add_run(struct table *table, double wall);

struct result result_of(const struct table *table);
char *rendered(renderer *render, const struct table *table);

#endif
