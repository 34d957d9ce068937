#include "tools/render/sheet.h"
#include "tools/base/text.h"
#include "tools/table/verdict.h"
#include <math.h>
#include <stdarg.h>

enum {
	MOST_THREADS_UNFOLDED = 24
};

struct sheet *sheets_add(sheets *list, const char *title)
{
	vec_push(list, {.title = format_text("%s", title)});
	return vec_last(list);
}

struct sheet_row *sheet_add_row(struct sheet *sheet, const char *name)
{
	vec_push(&sheet->rows, {.cells = {must(strdup(name))}, .count = 1});
	return vec_last(&sheet->rows);
}

void sheet_cell(struct sheet_row *row, const char *format, ...)
{
	va_list arguments;
	char *text;

	va_start(arguments, format);
	int length = vasprintf(&text, format, arguments);
	va_end(arguments);
	row->cells[row->count++] = must(length < 0 ? NULL : text);
}

unsigned sheet_columns_used(const struct sheet *sheet)
{
	unsigned last = sheet->head.count - 1;

	vec_for_each(row, &sheet->rows)
		if (*row->cells[last])
			return last + 1;
	return last;
}

char *visible_text(const char *text)
{
	const char *at = text;
	char *visible;
	size_t size;

	while (*at >= ' ' && *at <= '~')
		at++;
	if (!*at)
		return must(strdup(text));

	FILE *out = must(open_memstream(&visible, &size));

	text_put(out, text);
	fclose(out);
	return must(visible);
}

static void free_row(struct sheet_row *row)
{
	for (unsigned i = 0; i < row->count; i++)
		free(row->cells[i]);
}

void sheets_free(sheets *list)
{
	vec_for_each(sheet, list) {
		vec_for_each(row, &sheet->rows)
			free_row(row);
		free_row(&sheet->head);
		free(sheet->rows.at);
		free(sheet->title);
	}
	free(list->at);
}

void sentences_free(sentences *list)
{
	vec_for_each(sentence, list)
		free(*sentence);
	free(list->at);
}

static void add_node(struct sheet *sheet, const struct result *result, int node,
		     const struct verdict *verdict)
{
	struct sheet_row *row = sheet_add_row(sheet, node_title(node));
	double share = result->total.share[node];

	row->depth = node >= TD_LEVEL1_NODES;
	row->strong = node == verdict->node || node == verdict->tied;
	row->node = node;
	row->length = isnan(share) ? 0 : share;
	sheet_cell(row, "%s", figure_percent(share, share_decimals(result->table)).text);
	sheet_cell(row, "%s", figure_count(share * result->total.slots).text);
	sheet_cell(row, "%s", node_meaning(node));
}

static void add_tree(sheets *list, const struct result *result)
{
	static const char *const heads[] = {"Category", "Share", "Slots", "Meaning"};
	struct sheet *sheet = sheets_add(list, "Where the slots went");
	struct verdict verdict = verdict_of(result);
	const double *share = result->total.share;

	sheet->figures = 2;
	for (size_t i = 0; i < LENGTH(heads); i++)
		sheet_cell(&sheet->head, "%s", heads[i]);
	for (int node = 0; node < TD_LEVEL1_NODES; node++) {
		int child = td_first_child(node);

		if (node < TD_PARENTS || !isnan(share[node]))
			add_node(sheet, result, node, &verdict);
		if (node < TD_PARENTS && !(isnan(share[child]) && isnan(share[child + 1]))) {
			add_node(sheet, result, child, &verdict);
			add_node(sheet, result, child + 1, &verdict);
		}
	}
}

struct columns {
	const struct result *result;
	enum view view;
	const char *calls; /* that column's head; NULL without it */
	int categories;
	bool sampled;
};

static void add_caveats(struct sheet_row *cells, const struct columns *columns,
			const struct row *row)
{
	const struct td_breakdown *all = &row->all;
	char coverage[64] = "", rounding[64] = "", sampling[64] = "";

	if (all->doubt == TD_SOUND && all->coverage < 0.995)
		snprintf(coverage, sizeof(coverage), ", coverage %s",
			 figure_percent(all->coverage, 0).text);
	if (all->rounding_error > 0.02)
		snprintf(rounding, sizeof(rounding), ", rounding up to %.0f points",
			 ceil(all->rounding_error * 100));
	if (columns->sampled && row->calls > 0)
		snprintf(sampling, sizeof(sampling), ", slots ±%s%s",
			 figure_percent(sampling_error(row->calls), 0).text,
			 columns->result->table->functions.list.at[row->id - 1].blended
				 ? ", blended"
				 : "");

	char *text = format_text("%s%s%s%s", td_doubt_text(all->doubt) ?: "", coverage, rounding,
				 sampling);

	sheet_cell(cells, "%s", text + strspn(text, ", "));
	free(text);
}

static void add_view_row(struct sheet *sheet, const struct columns *columns, const struct row *row)
{
	const struct result *result = columns->result;
	int decimals = share_decimals(result->table);
	char *label = columns->view == VIEW_REGIONS ? NULL : row_label(result, columns->view, row);
	struct sheet_row *cells = sheet_add_row(sheet, label ?: row->name);

	free(label);
	cells->depth = row->depth;
	cells->stacked = &row->all;
	if (columns->calls)
		sheet_cell(cells, "%s", figure_count(row->calls).text);
	sheet_cell(cells, "%s", figure_count(row->all.slots).text);
	sheet_cell(cells, "%s",
		   figure_percent(row->all.slots / result->total.slots, decimals).text);
	if (columns->view == VIEW_REGIONS)
		sheet_cell(cells, "%s",
			   figure_percent(row->self.slots / result->total.slots, decimals).text);
	for (int node = 0; node < columns->categories; node++)
		sheet_cell(cells, "%s", figure_percent(row->all.share[node], decimals).text);
	for (size_t i = 0; i < result->table->extras.count; i++)
		sheet_cell(cells, "%s", figure_count(row->all.tally[TD_FIRST_EXTRA + i]).text);
	add_caveats(cells, columns, row);
}

static void add_view(sheets *list, const struct result *result, enum view view, const char *title,
		     const char *name, size_t most)
{
	size_t count = result->views[view].count;
	struct columns columns = {
		.result = result,
		.view = view,
		.categories = TD_PARENTS + !isnan(result->total.share[TD_SMT_CONTENTION]),
		.sampled = view == VIEW_FUNCTIONS && result->table->source != SOURCE_MODEL,
	};

	if (!count)
		return;

	struct sheet *sheet = sheets_add(list, title);
	struct sheet_row *head = &sheet->head;

	columns.calls = view == VIEW_REGIONS ? "Calls" : columns.sampled ? "Samples" : NULL;
	sheet_cell(head, "%s", name);
	if (columns.calls)
		sheet_cell(head, "%s", columns.calls);
	sheet_cell(head, "Slots");
	sheet_cell(head, view == VIEW_RUNS ? "Of the mean" : "Of all");
	if (view == VIEW_REGIONS)
		sheet_cell(head, "Self");
	for (int node = 0; node < columns.categories; node++)
		sheet_cell(head, "%s", node_title(node));
	vec_for_each(extra, &result->table->extras)
		sheet_cell(head, "%s", *extra);
	sheet->figures = head->count - 1;
	sheet_cell(head, "%s", "");
	for (size_t i = 0; i < count && i < most; i++)
		add_view_row(sheet, &columns, &result->views[view].at[i]);
	sheet->omitted = count - sheet->rows.count;
}

static void add_cache_line(sheets *list, const struct table *table, const struct cache_line *line)
{
	static const char *const heads[] = {"Offset",	 "Threads", "Loads",	"Stores",
					    "Contended", "Field",   "Function", "Source"};
	char address[32];

	snprintf(address, sizeof(address), " at 0x%llx", (unsigned long long)line->address);

	char *title = format_text("Cache line of %s%s: %s", line->symbol ?: "(unknown)",
				  line->address ? address : "", sharing_verdict(table, line));
	struct sheet *sheet = sheets_add(list, title);

	free(title);
	sheet->figures = 4;
	for (size_t i = 0; i < LENGTH(heads); i++)
		sheet_cell(&sheet->head, "%s", heads[i]);
	vec_for_each(access, &line->accesses) {
		struct sheet_row *row = sheet_add_row(sheet, figure_count(access->offset).text);
		bool estimate = table->source == SOURCE_MODEL;

		sheet_cell(row, "%u", access->threads);
		sheet_cell(row, "%s", figure_count((double)access->loads).text);
		sheet_cell(row, "%s", figure_count((double)access->stores).text);
		sheet_cell(row, "%s",
			   figure_count(estimate ? NAN : (double)access->contended_loads).text);
		sheet_cell(row, "%s", access->field ?: "");
		sheet_cell(row, "%s", access->function ?: "");
		sheet_cell(row, "%s", access->source ?: "");
	}
}

void sheets_of_result(sheets *list, const struct result *result, size_t most)
{
	const struct table *table = result->table;
	size_t threads = result->views[VIEW_THREADS].count;

	add_tree(list, result);
	add_view(list, result, VIEW_CORE_TYPES, "Core types", "Core type", most);
	add_view(list, result, VIEW_PLACES, "Places", table->places_by ?: "Place", most);
	if (threads > MOST_THREADS_UNFOLDED)
		add_view(list, result, VIEW_POOLS, "Threads by name", "Threads", most);
	if (threads <= MOST_THREADS_UNFOLDED || threads <= most)
		add_view(list, result, VIEW_THREADS, "Threads", "Thread", most);
	add_view(list, result, VIEW_REGIONS, "Regions", "Region", most);
	add_view(list, result, VIEW_FUNCTIONS, "Functions", "Function", most);
	if (table->runs.count > 1)
		add_view(list, result, VIEW_RUNS, "Runs", "Run", most);
	add_view(list, result, VIEW_INTERVALS, "Intervals", "Interval", most);
	for (size_t i = 0; i < table->cache_lines.count && i < most; i++)
		add_cache_line(list, table, &table->cache_lines.at[i]);
}

char *heading_of_result(const struct result *result)
{
	char *title = result_title(result);
	char *heading = format_text(
		"%s slots of %s",
		result->table->source == SOURCE_MODEL ? "Estimated pipeline" : "Pipeline", title);

	free(title);
	return heading;
}

static char *machine_fact(const struct result *result)
{
	const struct td_breakdown *total = &result->total;
	const struct table *table = result->table;
	char rounding[64] = "";

	if (total->rounding_error > 0)
		snprintf(rounding, sizeof(rounding), ", rounding error up to %.1f points",
			 ceil(total->rounding_error * 1000) / 10);
	else if (isnan(total->rounding_error) && total->doubt == TD_SOUND)
		strcpy(rounding, ", rounding error unknown");
	return format_text("%s%s%s, coverage %s%s.", table->processor ?: "Unknown processor",
			   table->method ? ", method " : "", table->method ?: "",
			   figure_percent(total->coverage, 0).text, rounding);
}

sentences facts_of_result(const struct result *result)
{
	const struct td_breakdown *total = &result->total;
	const struct table *table = result->table;
	double ipc = total->tally[TD_INSTRUCTIONS] / total->tally[TD_CYCLES];
	struct figure per_cycle = {"n/a"};
	sentences facts = {0};

	if (isfinite(ipc))
		snprintf(per_cycle.text, sizeof(per_cycle.text), "%.2f", ipc);
	if (table->runs.count > 1)
		vec_push(&facts, format_text("The mean of %zu runs.", table->runs.count));
	vec_push(&facts,
		 format_text("%s slots, %s cycles, %s instructions, IPC %s.",
			     figure_count(total->slots).text,
			     figure_count(total->tally[TD_CYCLES]).text,
			     figure_count(total->tally[TD_INSTRUCTIONS]).text, per_cycle.text));
	for (size_t i = 0; i < table->extras.count; i++)
		vec_push(&facts,
			 format_text("%s %s.", figure_count(total->tally[TD_FIRST_EXTRA + i]).text,
				     table->extras.at[i]));
	if (!isnan(result->times.wall))
		vec_push(&facts, format_text("%s wall, %s user, %s system.",
					     figure_seconds(result->times.wall).text,
					     figure_seconds(result->times.user).text,
					     figure_seconds(result->times.system).text));
	if (table->source != SOURCE_MODEL)
		vec_push(&facts, machine_fact(result));
	vec_push(&facts, result_provenance(result));
	if (total->approximate)
		vec_push(&facts,
			 format_text("Approximate: slots are estimated from the cycles of a "
				     "core that another thread may share."));
	if (table->has_sharing && !table->cache_lines.count)
		vec_push(&facts, format_text("No cache line was contended."));
	vec_for_each(note, &table->notes)
		vec_push(&facts, format_text("Note: %s", *note));
	return facts;
}
