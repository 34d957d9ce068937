/* Welch's interval for the difference of two means. */
#ifndef TOOLS_COMPARE_STATISTICS_H
#define TOOLS_COMPARE_STATISTICS_H

/* Start it zeroed. */
struct moments {
	double count, mean;
	double squares; /* of the distances from the mean */
};

/* Adds `value` so many times. NaN is left out. */
void moments_add(struct moments *moments, double value, double times);

/* Of Student's t: what is exceeded, in either direction, with probability `risk`. */
double student_critical(double risk, double freedom);

/* Half the interval that misses the true difference with probability `risk`; NaN below 2 runs. */
double welch_margin(const struct moments *a, const struct moments *b, double risk);

#endif
