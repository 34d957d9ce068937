/* A comparison in Markdown and in HTML. */
#include "tools/base/text.h"
#include "tools/compare/draw.h"
#include "tools/render/html.h"
#include "tools/render/markdown.h"
#include <math.h>

enum {
	MOST_MARKDOWN_ROWS = 15
};

void draw_markdown(FILE *out, const struct comparison *comparisons, size_t count)
{
	for (const struct comparison *each = comparisons; each < comparisons + count; each++) {
		struct page page = page_of(each, MOST_MARKDOWN_ROWS);

		fputs("### ", out);
		markdown_put(out, page.heading);
		fputs("\n\n**", out);
		markdown_put(out, each->verdict);
		fputs(".**\n\n", out);
		markdown_put_list(out, &page.gates);
		markdown_put_sheets(out, &page.sheets);
		markdown_put_list(out, &each->notes);
		page_free(&page);
	}
}

/* Both bars have one scale, so that their lengths are slots and not shares. */
static void put_before_and_after(FILE *out, const struct comparison *comparison)
{
	const double *slots = comparison->total[SLOTS].mean;

	fputs("<div class=\"pair\">\n", out);
	for (int side = 0; side < SIDES; side++) {
		const struct result *result = &comparison->sides[side]->result;
		double length = slots[side] / fmax(slots[BASE], slots[NEW]);

		fprintf(out,
			"<span>%s, %s slots</span><div class=\"bar large\" style=\"width:%.2f%%\"",
			side == BASE ? "Base" : "New", figure_count(slots[side]).text,
			comparison->by_shares || isnan(length) ? 100 : 100 * length);
		html_put_tooltip(out, result->table, comparison->sides[side]->name, &result->total);
		fputc('>', out);
		html_put_stacked(out, &result->total, !comparison->estimate);
		fputs("</div>\n", out);
	}
	fputs("</div>\n", out);
	html_put_legend(out, &comparison->sides[NEW]->result.total);
}

/* What is not matched row by row: timelines, stacks, core types and the rest. */
static void put_side(FILE *out, const struct side *side)
{
	fputs("<details>\n<summary>All of ", out);
	html_put(out, side->name);
	fputs("</summary>", out);
	html_put_result(out, &side->result);
	fputs("</details>\n", out);
}

void draw_html(FILE *out, const struct comparison *comparisons, size_t count)
{
	html_begin(out, comparisons->estimate ? "Estimated pipeline slots, compared"
					      : "Pipeline slots, compared");
	for (const struct comparison *each = comparisons; each < comparisons + count; each++) {
		struct page page = page_of(each, SIZE_MAX);

		fputs("\n<section>", out);
		html_put_element(out, "h2", page.heading);
		fprintf(out, "\n<p class=\"verdict%s\"><strong>",
			each->outcome == MORE_SLOTS ? " worse" : "");
		html_put(out, each->verdict);
		fputs(".</strong></p>\n", out);
		html_put_list(out, "gates", &page.gates);
		put_before_and_after(out, each);
		html_put_list(out, "facts", &each->notes);
		vec_for_each(sheet, &page.sheets)
			html_put_sheet(out, sheet);
		fputs("</section>\n", out);
		page_free(&page);
	}
	put_side(out, comparisons->sides[BASE]);
	for (size_t i = 0; i < count; i++)
		put_side(out, comparisons[i].sides[NEW]);
	html_end(out);
}
