#include "tools/base/text.h"
#include "tools/compare/draw.h"
#include "tools/render/terminal.h"

enum {
	MOST_ROWS = 15,
	WIDEST_NAME = 40
};

static void widen(int *widths, const struct sheet_row *row)
{
	for (unsigned i = 0; i < row->count; i++) {
		int width = text_width(row->cells[i]) + (i ? 0 : 2 * (int)row->depth);

		width = width < WIDEST_NAME ? width : WIDEST_NAME;
		widths[i] = width > widths[i] ? width : widths[i];
	}
}

static void put_row(const struct terminal *terminal, const struct sheet *sheet,
		    const struct sheet_row *row, const int *widths, unsigned columns)
{
	FILE *out = terminal->out;
	int indent = 2 * (int)row->depth;

	fprintf(out, "  %s%*s",
		row->strong || row == &sheet->head ? terminal->bold
		: row->faint			   ? terminal->dim
						   : "",
		indent, "");
	text_put_column(out, row->cells[0], widths[0] - indent);
	for (unsigned i = 1; i < columns; i++)
		if (*row->cells[i])
			fprintf(out, "  %*s", i <= sheet->figures ? widths[i] : 0, row->cells[i]);
	fprintf(out, "%s\n", terminal->plain);
}

static void put_sheet(const struct terminal *terminal, const struct sheet *sheet)
{
	unsigned columns = sheet_columns_used(sheet);
	int widths[SHEET_COLUMNS] = {0};

	widen(widths, &sheet->head);
	vec_for_each(row, &sheet->rows)
		widen(widths, row);
	put_row(terminal, sheet, &sheet->head, widths, columns);
	vec_for_each(row, &sheet->rows)
		put_row(terminal, sheet, row, widths, columns);
	if (sheet->omitted)
		fprintf(terminal->out, "  and %zu more; --csv, --json and --html have them all\n",
			sheet->omitted);
	fputc('\n', terminal->out);
}

static void put_line(FILE *out, const char *before, const char *text, const char *after)
{
	fputs(before, out);
	text_put(out, text);
	fprintf(out, "%s\n", after);
}

void draw_text(FILE *out, const struct comparison *comparisons, size_t count)
{
	struct terminal terminal = terminal_for(out);

	for (const struct comparison *each = comparisons; each < comparisons + count; each++) {
		struct page page = page_of(each, MOST_ROWS);

		fputc('\n', out);
		put_line(out, terminal.bold, page.heading, terminal.plain);
		fputc('\n', out);
		vec_for_each(sheet, &page.sheets)
			put_sheet(&terminal, sheet);
		fprintf(out, "  %s", terminal.bold);
		text_put(out, each->verdict);
		fprintf(out, ".%s\n", terminal.plain);
		vec_for_each(gate, &page.gates)
			put_line(out, "  ", *gate, "");
		vec_for_each(note, &each->notes)
			put_line(out, "  Note: ", *note, "");
		page_free(&page);
	}
}
