#include "tools/render/html.h"
#include "tools/render/render.h"
#include "tools/table/verdict.h"

void html_put_result(FILE *out, const struct result *result)
{
	struct verdict verdict = verdict_of(result);
	sentences facts = facts_of_result(result);
	sheets list = {0};

	fprintf(out, "\n<p class=\"verdict\"><strong>%s.</strong>", verdict.text);
	if (verdict.advice)
		fprintf(out, " Try: %s.", verdict.advice);
	fputs("</p>\n<div class=\"bar large\">", out);
	html_put_stacked(out, &result->total, share_decimals(result->table));
	fputs("</div>\n", out);
	html_put_legend(out, &result->total);
	html_put_list(out, "facts", &facts);
	sheets_of_result(&list, result, SIZE_MAX);
	html_put_sheet(out, list.at);
	html_put_timeline(out, result);
	html_put_flame_graph(out, result);
	for (size_t i = 1; i < list.count; i++)
		html_put_sheet(out, &list.at[i]);
	sheets_free(&list);
	sentences_free(&facts);
}

void render_html(FILE *out, const struct result *result)
{
	char *heading = heading_of_result(result);

	html_begin(out, heading);
	html_put_result(out, result);
	html_end(out);
	free(heading);
}
