/* The expected values are SciPy 1.10.1's, from scipy.stats.t.isf() and t.interval(). */
#include "tests/unit/read_fixture.h"
#include "tools/compare/statistics.h"

Test(compare_statistics, critical_values_match_scipy)
{
	static const double cases[][3] = {
		{0.05, 1, 12.7062047364},      {0.05, 2.5, 3.57465484201},
		{0.05, 18, 2.10092204024},     {0.003, 9.3, 3.9806322511},
		{0.05, 100000, 1.95998770753}, {1e-07, 1, 6366197.72368},
		{1e-07, 18, 8.51307660353},    {1e-08, 200, 5.98222658425},
	};

	for (size_t i = 0; i < LENGTH(cases); i++)
		expect_near(student_critical(cases[i][0], cases[i][1]), cases[i][2],
			    1e-8 * cases[i][2]);
}

enum {
	MOST_VALUES = 8
};

/* A zero ends them early. */
static struct moments moments_of(const double values[MOST_VALUES])
{
	struct moments moments = {0};

	for (size_t i = 0; i < MOST_VALUES && values[i] != 0; i++)
		moments_add(&moments, values[i], 1);
	return moments;
}

Test(compare_statistics, intervals_match_scipy)
{
	static const struct {
		double base[MOST_VALUES], new[MOST_VALUES], low, high;
	} cases[] = {
		{{100, 102, 98, 101, 99},
		 {105, 110, 103, 108, 104, 109, 107},
		 3.84218121772,
		 9.30067592514},
		{{10, 12}, {11, 19}, -36.4867578592, 44.4867578592},
		{{5.5, 5.5, 5.5}, {5.1, 5.9, 6.4, 5.2}, -0.826584177512, 1.12658417751},
	};

	for (size_t i = 0; i < LENGTH(cases); i++) {
		struct moments base = moments_of(cases[i].base), new = moments_of(cases[i].new);
		double margin = welch_margin(&base, &new, 0.05);

		expect_near(new.mean - base.mean - margin, cases[i].low, 1e-6);
		expect_near(new.mean - base.mean + margin, cases[i].high, 1e-6);
	}
}

Test(compare_statistics, one_run_gives_no_interval)
{
	struct moments one = moments_of((double[MOST_VALUES]){5, 0}),
		       two = moments_of((double[MOST_VALUES]){5, NAN, 6, 0});

	cr_expect(isnan(welch_margin(&one, &two, 0.05)));
	expect_near(two.count, 2, 0);
}
