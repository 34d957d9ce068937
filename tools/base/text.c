#include "tools/base/text.h"
#include "tools/base/fail.h"
#include <locale.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

struct letter {
	int bytes;
	int columns; /* negative if it must not reach a terminal */
	bool valid;
};

static struct letter first_letter(const char *text)
{
	static locale_t utf8;
	mbstate_t state = {0};
	wchar_t letter;

	if ((unsigned char)*text < 0x80)
		return (struct letter){1, *text >= ' ' && *text != 0x7f ? 1 : -1, true};
	if (!utf8)
		utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);

	locale_t before = uselocale(utf8);
	int bytes = (int)mbrtowc(&letter, text, strnlen(text, 4), &state);
	bool valid = bytes > 0 && letter <= 0x10ffff;
	int columns = valid ? wcwidth(letter) : -1;

	uselocale(before);
	/* These reverse the rest of the line. */
	if (valid &&
	    ((letter >= 0x202a && letter <= 0x202e) || (letter >= 0x2066 && letter <= 0x2069)))
		columns = -1;
	return (struct letter){valid ? bytes : 1, columns, valid};
}

char *text_copy(const char *text)
{
	size_t length = strlen(text);
	char *copy = allocate(length + 1, 4), *end = copy;

	while (*text) {
		struct letter letter = first_letter(text);

		if (letter.valid)
			end = mempcpy(end, text, letter.bytes);
		else
			end += sprintf(end, "\\x%02x", (unsigned char)*text);
		text += letter.bytes;
	}
	return must(realloc(copy, end - copy + 1));
}

/* Writes the letters that lie within the columns given, and returns how many columns they take. */
static int put_columns(FILE *out, const char *text, int from, int to)
{
	int column = 0, written = 0;

	while (*text) {
		struct letter letter = first_letter(text);
		int columns = letter.columns < 0 ? 4 * letter.bytes : letter.columns;

		if (column >= from && column + columns <= to) {
			for (int i = 0; out && i < letter.bytes; i++)
				if (letter.columns < 0)
					fprintf(out, "\\x%02x", (unsigned char)text[i]);
				else
					putc_unlocked(text[i], out);
			written += columns;
		}
		column += columns;
		text += letter.bytes;
	}
	return written;
}

int text_put(FILE *out, const char *text)
{
	return put_columns(out, text, 0, __INT_MAX__);
}

int text_width(const char *text)
{
	return text_put(NULL, text);
}

void text_put_column(FILE *out, const char *text, int width)
{
	int full = text_width(text), written;

	if (full <= width) {
		written = text_put(out, text);
	} else {
		int tail = (width - 2) / 3;

		written = put_columns(out, text, 0, width - 2 - tail);
		written += fprintf(out, "..");
		written += put_columns(out, text, full - tail, full);
	}
	fprintf(out, "%*s", width - written, "");
}

char *text_command(char *const *words, size_t count)
{
	static const char plain[] =
		"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789%+,-./:=@_";
	char *text;
	size_t size;
	FILE *out = must(open_memstream(&text, &size));

	for (size_t i = 0; i < count; i++) {
		const char *quote = *words[i] && !words[i][strspn(words[i], plain)] ? "" : "'";

		fprintf(out, "%s%s", i ? " " : "", quote);
		for (const char *letter = words[i]; *letter; letter++)
			if (*letter == '\'')
				fputs("'\\''", out);
			else
				fputc(*letter, out);
		fputs(quote, out);
	}
	fclose(out);
	return must(text);
}

/* Three significant digits, in the first of `units` (each 1,000 of the last) that they fit. */
static struct figure scaled(double value, const char *const *units, bool whole)
{
	struct figure figure = {"n/a"};

	for (; fabs(value) >= 999.5 && units[1]; units++, whole = false)
		value /= 1000;

	int decimals = whole || fabs(value) >= 99.95 ? 0 : fabs(value) >= 9.995 ? 1 : 2;

	if (!isnan(value))
		snprintf(figure.text, sizeof(figure.text), "%.*f%s", decimals, value, *units);
	return figure;
}

struct figure figure_count(double count)
{
	return scaled(count, (const char *[]){"", " k", " M", " G", " T", " P", " E", NULL}, true);
}

struct figure figure_seconds(double seconds)
{
	return scaled(seconds * 1e3, (const char *[]){" ms", " s", NULL}, false);
}

struct figure figure_percent(double share, int decimals)
{
	struct figure figure = {"n/a"};

	if (!isnan(share))
		snprintf(figure.text, sizeof(figure.text), "%.*f%%", decimals, share * 100);
	return figure;
}
