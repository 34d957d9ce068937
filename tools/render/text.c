/* The table that people read: the tree, the verdict, then each view. */
#include "tools/base/text.h"
#include "tools/render/render.h"
#include "tools/render/text_views.h"
#include "tools/table/verdict.h"
#include <math.h>

enum {
	BAR_WIDTH = 20
};

static void put_node(const struct terminal *terminal, const struct result *result, int node,
		     bool named)
{
	double share = result->total.share[node];
	bool child = node >= TD_LEVEL1_NODES, last = child && td_sibling(node) < node;
	const char *branch = !child		  ? ""
			     : !terminal->unicode ? (last ? "`- " : "|- ")
			     : last		  ? "└─ "
						  : "├─ ";

	fprintf(terminal->out, "  %s%s%-*s %6s%s ", branch, named ? terminal->bold : "",
		child ? 18 : 21, node_title(node),
		figure_percent(share, share_decimals(result->table)).text, terminal->plain);
	terminal_bar(terminal, node, share, BAR_WIDTH);
	fprintf(terminal->out, " %s%s%s\n", terminal->dim, node_meaning(node), terminal->plain);
}

static void put_tree(const struct terminal *terminal, const struct result *result,
		     const struct verdict *verdict)
{
	const double *share = result->total.share;

	for (int node = 0; node < TD_LEVEL1_NODES; node++) {
		int child = td_first_child(node);

		if (node < TD_PARENTS || !isnan(share[node]))
			put_node(terminal, result, node,
				 node == verdict->node || node == verdict->tied);
		if (node < TD_PARENTS && !(isnan(share[child]) && isnan(share[child + 1]))) {
			put_node(terminal, result, child, child == verdict->node);
			put_node(terminal, result, child + 1, child + 1 == verdict->node);
		}
	}
}

static void put_title(const struct terminal *terminal, const struct result *result)
{
	const struct table *table = result->table;
	char *title = result_title(result);

	fprintf(terminal->out, "\n%s%s of ", terminal->bold,
		table->source == SOURCE_MODEL ? "Estimated pipeline slots" : "Pipeline slots");
	text_put_column(terminal->out, title, text_width(title) < 200 ? text_width(title) : 200);
	fputs(terminal->plain, terminal->out);
	if (table->runs.count > 1)
		fprintf(terminal->out, " (mean of %zu runs)", table->runs.count);
	fputs("\n\n", terminal->out);
	free(title);
}

static void put_figures(FILE *out, const struct result *result)
{
	const struct td_breakdown *total = &result->total;
	const struct table *table = result->table;
	double ipc = total->tally[TD_INSTRUCTIONS] / total->tally[TD_CYCLES];

	fprintf(out, "  %s slots, %s cycles, %s instructions, IPC ",
		figure_count(total->slots).text, figure_count(total->tally[TD_CYCLES]).text,
		figure_count(total->tally[TD_INSTRUCTIONS]).text);
	fprintf(out, isfinite(ipc) ? "%.2f\n" : "n/a\n", ipc);
	for (size_t i = 0; i < table->extras.count; i++) {
		fprintf(out, "  %s ", figure_count(total->tally[TD_FIRST_EXTRA + i]).text);
		text_put(out, table->extras.at[i]);
		fputc('\n', out);
	}
	if (!isnan(result->times.wall))
		fprintf(out, "  %s wall, %s user, %s system\n",
			figure_seconds(result->times.wall).text,
			figure_seconds(result->times.user).text,
			figure_seconds(result->times.system).text);
	if (table->source == SOURCE_MODEL)
		return;
	fputs("  ", out);
	text_put(out, table->processor ?: "Unknown processor");
	if (table->method) {
		fputs(", method ", out);
		text_put(out, table->method);
	}
	fprintf(out, ", coverage %s", figure_percent(total->coverage, 0).text);
	if (total->rounding_error > 0)
		fprintf(out, ", rounding error up to %.1f points",
			ceil(total->rounding_error * 1000) / 10);
	else if (isnan(total->rounding_error) && total->doubt == TD_SOUND)
		fputs(", rounding error unknown", out);
	fputc('\n', out);
}

static void put_line(FILE *out, const char *lead, const char *text)
{
	fprintf(out, "  %s", lead);
	text_put(out, text);
	fputc('\n', out);
}

void render_text_after_intervals(FILE *out, const struct result *result)
{
	struct terminal terminal = terminal_for(out);
	struct verdict verdict = verdict_of(result);
	char *provenance = result_provenance(result);

	put_title(&terminal, result);
	put_tree(&terminal, result, &verdict);
	fprintf(out, "\n  %s%s.%s\n", terminal.bold, verdict.text, terminal.plain);
	if (verdict.advice)
		fprintf(out, "  Try: %s.\n", verdict.advice);
	text_put_views(&terminal, result);
	fprintf(out, "\n%s", terminal.dim);
	put_figures(out, result);
	fputs(terminal.plain, out);
	put_line(out, "", provenance);
	if (result->total.approximate)
		put_line(out, "",
			 "Approximate: slots are estimated from the cycles of a core that another "
			 "thread may share.");
	vec_for_each(note, &result->table->notes)
		put_line(out, "Note: ", *note);
	free(provenance);
}

void render_text(FILE *out, const struct result *result)
{
	if (result->views[VIEW_INTERVALS].count) {
		render_text_interval_head(out, result);
		render_text_intervals(out, result);
	}
	render_text_after_intervals(out, result);
}
