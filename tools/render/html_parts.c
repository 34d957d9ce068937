#include "tools/base/text.h"
#include "tools/render/html.h"
#include "tools/table/verdict.h"
#include <math.h>

#define EMBED(name, file)                                                                          \
	__asm__(".pushsection .rodata\n" #name ": .incbin \"" file "\"\n.byte 0\n.popsection");    \
	extern const char(name)[] __attribute__((visibility("hidden")))

EMBED(html_style, "tools/render/html.css");
EMBED(html_script, "tools/render/html.js");

enum {
	MOST_INDENT = 16,
	ROWS_UNSCROLLED = 30
};

#define LEAST_LABELLED 0.07

void html_put(FILE *out, const char *text)
{
	char *visible = visible_text(text);

	for (const char *at = visible; *at; at++)
		if (strchr("<>&\"'", *at))
			fprintf(out, "&#%d;", *at);
		else
			putc_unlocked(*at, out);
	free(visible);
}

void html_put_element(FILE *out, const char *tag, const char *text)
{
	fprintf(out, "<%s>", tag);
	html_put(out, text);
	fprintf(out, "</%.*s>", (int)strcspn(tag, " "), tag);
}

void html_begin(FILE *out, const char *heading)
{
	fputs("<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
	      "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
	      "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
	      "style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n",
	      out);
	html_put_element(out, "title", heading);
	fprintf(out, "\n<style>\n%s</style>\n</head>\n<body>\n<main>\n", html_style);
	html_put_element(out, "h1", heading);
}

void html_end(FILE *out)
{
	fprintf(out, "</main>\n<script>\n%s</script>\n</body>\n</html>\n", html_script);
}

const char *html_class(int node)
{
	static const char *const classes[TD_LEVEL1_NODES] = {"ret", "bad", "fe", "be", "smt"};

	return node < 0 ? "none" : classes[node < TD_LEVEL1_NODES ? node : td_parent(node)];
}

void html_put_legend(FILE *out, const struct td_breakdown *total)
{
	fputs("<p class=\"legend\">", out);
	for (int node = 0; node < TD_PARENTS + !isnan(total->share[TD_SMT_CONTENTION]); node++)
		fprintf(out, "<span><i class=\"%s\"></i>%s</span> ", html_class(node),
			node_title(node));
	fputs("</p>\n", out);
}

void html_put_stacked(FILE *out, const struct td_breakdown *breakdown, int decimals)
{
	double rest = 1;

	for (int node = 0; node < TD_LEVEL1_NODES; node++) {
		double share = breakdown->share[node];

		if (!(share > 0.0005))
			continue;
		fprintf(out, "<i class=\"%s\" style=\"flex:%.1f\">", html_class(node), 100 * share);
		if (decimals >= 0 && share >= LEAST_LABELLED)
			fprintf(out, "<b>%s</b>", figure_percent(share, decimals).text);
		fputs("</i>", out);
		rest -= share;
	}
	if (breakdown->doubt != TD_SOUND)
		fprintf(out, "<i class=\"none\" style=\"flex:%.1f\">%s</i>", 100 * fmax(rest, 0),
			decimals >= 0 ? "<b>n/a</b>" : "");
}

void html_put_tooltip(FILE *out, const struct table *table, const char *name,
		      const struct td_breakdown *breakdown)
{
	fputs(" title=\"", out);
	html_put(out, name);
	fprintf(out, "\n%s slots", figure_count(breakdown->slots).text);
	for (int node = 0; node < TD_PARENTS + !isnan(breakdown->share[TD_SMT_CONTENTION]); node++)
		fprintf(out, "\n%s %s", node_title(node),
			figure_percent(breakdown->share[node], share_decimals(table)).text);
	fputc('"', out);
}

static void put_bar(FILE *out, const struct sheet *sheet, const struct sheet_row *row)
{
	double width = 100 * fmin(fabs(row->length), 1) / (sheet->signed_bars ? 2 : 1);

	fprintf(out, "<td><div class=\"bar%s\">", sheet->signed_bars ? " signed" : "");
	if (row->stacked)
		html_put_stacked(out, row->stacked, -1);
	else if (width > 0.05)
		fprintf(out, "<i class=\"%s\" style=\"width:%.1f%%;margin-left:%.1f%%\"></i>",
			html_class(row->node), width,
			sheet->signed_bars ? 50 - (row->length < 0 ? width : 0) : 0);
	fputs("</div></td>", out);
}

static void put_cells(FILE *out, const struct sheet *sheet, const struct sheet_row *row,
		      unsigned columns, bool bars)
{
	bool head = row == &sheet->head;

	for (unsigned i = 1; i < columns; i++) {
		static const char *const tags[2][2] = {{"td class=\"words\"", "td"},
						       {"th class=\"words\"", "th"}};

		html_put_element(out, tags[head][i <= sheet->figures], row->cells[i]);
		if (i == sheet->figures && bars && head)
			fputs("<td></td>", out);
		else if (i == sheet->figures && bars)
			put_bar(out, sheet, row);
	}
	fputs("</tr>\n", out);
}

void html_put_sheet(FILE *out, const struct sheet *sheet)
{
	unsigned columns = sheet_columns_used(sheet);
	bool bars = false, nested = false;

	vec_for_each(row, &sheet->rows) {
		bars |= row->stacked || row->length != 0;
		nested |= row->depth > 0;
	}
	html_put_element(out, "h2", sheet->title);
	if (!sheet->rows.count)
		return;
	fprintf(out, "\n<div class=\"sheet%s\"><table%s>\n<thead><tr>",
		sheet->rows.count > ROWS_UNSCROLLED ? " long" : "",
		nested || sheet->rows.count < 3 || !bars ? "" : " class=\"sortable\"");
	html_put_element(out, "th class=\"words\"", sheet->head.cells[0]);
	put_cells(out, sheet, &sheet->head, columns, bars);
	fputs("</thead>\n<tbody>\n", out);
	vec_for_each(row, &sheet->rows) {
		fprintf(out, "<tr%s><th scope=\"row\"",
			row->strong  ? " class=\"strong\""
			: row->faint ? " class=\"faint\""
				     : "");
		if (row->depth)
			fprintf(out, " style=\"--depth:%u\"",
				row->depth < MOST_INDENT ? row->depth : MOST_INDENT);
		fputc('>', out);
		html_put(out, row->cells[0]);
		fputs("</th>", out);
		put_cells(out, sheet, row, columns, bars);
	}
	fputs("</tbody>\n</table></div>\n", out);
}

void html_put_list(FILE *out, const char *class, const sentences *list)
{
	fprintf(out, "<ul class=\"%s\">\n", class);
	vec_for_each(sentence, list)
		html_put_element(out, "li", *sentence);
	fputs("</ul>\n", out);
}
