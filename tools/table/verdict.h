/* What a breakdown means, in words that every renderer shares. */
#ifndef TOOLS_TABLE_VERDICT_H
#define TOOLS_TABLE_VERDICT_H

#include "tools/table/result.h"

struct verdict {
	int node;	    /* the bottleneck, as deep as is clear; -1 if there is none to name */
	int tied;	    /* a category as large as it, or -1 */
	bool unclear;	    /* under the model: other plausible memory would name another */
	char text[200];	    /* "Bottleneck: backend bound (61%), mostly memory bound (48%)" */
	const char *advice; /* what to try; NULL if there is no bottleneck */
};

/* Of the total. */
struct verdict verdict_of(const struct result *result);

/* The level-1 category to name for any row; -1 if it is n/a. */
int largest_category(const struct td_breakdown *breakdown);

const char *node_title(int node);   /* "Backend bound" */
const char *node_meaning(int node); /* "waiting for data or execution units" */

/* Takes "backend_bound" or "backend-bound". -1 if there is none. */
int node_named(const char *name);

/* An estimate gets whole percents. */
int share_decimals(const struct table *table);

/* Where the counts came from and what they leave out, as a sentence. */
char *result_provenance(const struct result *result);

/* False or true sharing, with its fix. */
const char *sharing_verdict(const struct table *table, const struct cache_line *line);

/* The 95% interval of slots that rest on so many samples, as a part of them. */
double sampling_error(double samples);

#endif
