/* Each run's figures, gathered into means and variances in one pass over a table. */
#ifndef TOOLS_COMPARE_SAMPLES_H
#define TOOLS_COMPARE_SAMPLES_H

#include "tools/compare/compare.h"

struct row_samples {
	struct moments of[ROW_QUANTITIES];
	double rounding; /* the mean bound, in slots */
	uint32_t runs;	 /* that it appeared in */
};

struct samples {
	struct moments total[QUANTITIES];
	struct row_samples *rows[MATCHED_VIEWS]; /* by id; NULL if the table lacks the view */
	bool rows_vary;				 /* false if only their means were kept */
};

/* Gives rows of one name one id in comparison->views, and fills `samples` for both sides. */
void samples_gather(struct samples *samples, struct comparison *comparison, int level);
void samples_free(struct samples *samples);

/* The part of the slots that 8-bit shares can misplace alike in every run, unseen as noise. */
double steady_rounding(const struct td_breakdown *breakdown);

#endif
