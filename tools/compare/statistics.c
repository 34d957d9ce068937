#include "tools/compare/statistics.h"
#include <math.h>

#define PRECISION 1e-12

enum {
	MOST_TERMS = 1000,
	MOST_STEPS = 100
};

void moments_add(struct moments *moments, double value, double times)
{
	if (isnan(value) || times <= 0)
		return;

	double distance = value - moments->mean, before = moments->count;

	moments->count += times;
	moments->mean += distance * (times / moments->count);
	moments->squares += distance * distance * before * times / moments->count;
}

/* The continued fraction of the incomplete beta function (DLMF 8.17.22), by Lentz's method. */
static double beta_fraction(double a, double b, double x)
{
	double value = 1, upper = 1, lower = 0;

	for (int term = 1; term < MOST_TERMS; term++) {
		double m = floor(term / 2.0);
		double step = x * (term % 2 ? -(a + m) * (a + b + m) : m * (b - m)) /
			      ((a + term - 1) * (a + term));

		lower = 1 / (1 + step * lower);
		upper = 1 + step / upper;
		value *= upper * lower;
		if (fabs(upper * lower - 1) < PRECISION)
			break;
	}
	return 1 / value;
}

double student_critical(double risk, double freedom)
{
	double a = freedom / 2, log_beta = lgamma(a) + lgamma(0.5) - lgamma(a + 0.5), t = 2;

	/* Newton's method on logarithms, where the tail is concave, and all but straight. */
	for (int step = 0; step < MOST_STEPS; step++) {
		double x = freedom / (freedom + t * t), rest = t * t / (freedom + t * t);
		double t_density = exp(a * log(x) + log(rest) / 2 - log_beta);
		double tails = x < (a + 1) / (a + 2.5)
				       ? t_density * beta_fraction(a, 0.5, x) / a
				       : 1 - 2 * t_density * beta_fraction(0.5, a, rest);
		double move = log(tails / risk) * tails / (2 * t_density);

		t *= exp(move);
		if (move * move < PRECISION)
			break;
	}
	return t;
}

double welch_margin(const struct moments *a, const struct moments *b, double risk)
{
	if (a->count < 2 || b->count < 2)
		return NAN;

	double of_a = a->squares / (a->count - 1) / a->count;
	double of_b = b->squares / (b->count - 1) / b->count, variance = of_a + of_b;

	if (!(variance > 0))
		return 0;
	of_a /= variance;
	of_b /= variance;

	double freedom = 1 / (of_a * of_a / (a->count - 1) + of_b * of_b / (b->count - 1));

	return student_critical(risk, freedom) * sqrt(variance);
}
