#include "tests/fuzz/draw.h"
#include "tools/compare/draw.h"
#include "tools/render/render.h"

static void draw(FILE *out, struct side *side)
{
	static renderer *const renderers[] = {render_text, render_json, render_csv, render_markdown,
					      render_html};
	static drawer *const drawers[] = {draw_text, draw_json, draw_csv, draw_markdown, draw_html};
	struct comparison comparison;
	gates limits = {&(struct gate){SLOTS, 0}, 1};

	result_derive(&side->result, &side->table, MEAN_OF_RUNS, 2);
	comparison_make(&comparison, side, side, &limits, 2, 1);
	for (size_t i = 0; i < LENGTH(renderers); i++) {
		renderers[i](out, &side->result);
		drawers[i](out, &comparison, 1);
	}
	comparison_free(&comparison);
	result_free(&side->result);
}

void draw_if_accepted(struct table *table, char *complaint)
{
	static FILE *out;
	struct side read = {"read", *table}, merged = {"merged"};

	out = out ?: must(fopen("/dev/null", "we"));
	if (!complaint) {
		draw(out, &read);
		merge_tables(&merged.table, table, &read.name, 1);
		draw(out, &merged);
	}
	table_free(&merged.table);
	table_free(table);
	free(complaint);
}
