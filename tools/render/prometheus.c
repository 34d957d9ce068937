/* Counters for node_exporter's textfile collector. */
#include "tools/render/render.h"
#include <math.h>

/* Shares are derived afresh each time, and a counter that fell would read as a restart. */
static double never_less(const char *series, double value)
{
	static struct peak {
		char *series;
		double value;
		UT_hash_handle hh;
	} * peaks;
	struct peak *peak;

	HASH_FIND_STR(peaks, series, peak);
	if (!peak) {
		peak = allocate(1, sizeof(*peak));
		peak->series = format_text("%s", series);
		HASH_ADD_KEYPTR(hh, peaks, peak->series, strlen(series), peak);
	}
	return peak->value = fmax(peak->value, value);
}

static char *escaped(const char *text)
{
	char *copy = allocate(strlen(text) + 1, 2), *end = copy;

	for (; *text; text++) {
		if (strchr("\\\"\n", *text))
			*end++ = '\\';
		*end++ = (char)(*text == '\n' ? 'n' : *text);
	}
	return copy;
}

struct family {
	const char *name, *help;
	int first, end; /* its nodes */
};

static void put_row(FILE *out, const struct family *family, const char *labels,
		    const struct td_breakdown *breakdown)
{
	for (int node = family->first; node < family->end; node++) {
		char *series = format_text("%s{%s,category=\"%s\"}", family->name, labels,
					   td_node_name(node));
		double slots = breakdown->slots * breakdown->share[node];

		if (!isnan(slots))
			fprintf(out, "%s %.0f\n", series, never_less(series, slots));
		free(series);
	}
}

void render_prometheus(FILE *out, const struct result *result)
{
	static const struct family families[] = {
		{"topdown_slots_total", "Pipeline slots by level-1 category.", 0, TD_LEVEL1_NODES},
		{"topdown_level2_slots_total", "Pipeline slots by level-2 category.",
		 TD_LEVEL1_NODES, TD_NODES},
	};
	const struct table *table = result->table;
	char *title = result_title(result), *target = escaped(title);
	char *labels = format_text("target=\"%s\",source=\"%s\"", target,
				   table->source == SOURCE_MODEL ? "model_estimate" : "hardware");

	for (const struct family *family = families; family < families + LENGTH(families);
	     family++) {
		fprintf(out, "# HELP %s %s\n# TYPE %s counter\n", family->name, family->help,
			family->name);
		/* Places add up to the total, which beside them would be summed twice. */
		if (!table->places.count)
			put_row(out, family, labels, &result->total);
		vec_for_each(row, &result->views[VIEW_PLACES]) {
			char *place = escaped(row->name),
			     *more = format_text("%s,place=\"%s\"", labels, place);

			put_row(out, family, more, &row->all);
			free(more);
			free(place);
		}
	}
	if (!isnan(result->total.coverage))
		fprintf(out,
			"# HELP topdown_coverage_ratio The part of the time that was counted.\n# "
			"TYPE topdown_coverage_ratio gauge\ntopdown_coverage_ratio{%s} %.4f\n",
			labels, result->total.coverage);
	free(labels);
	free(target);
	free(title);
}
