/* Text that came from programs and files, and numbers for people. The locale changes neither. */
#ifndef TOOLS_BASE_TEXT_H
#define TOOLS_BASE_TEXT_H

#include <stdbool.h>
#include <stdio.h>

/* A copy that is valid UTF-8: other bytes become \xNN. */
char *text_copy(const char *text);

/* Writes `text` with control characters as \xNN, and returns the columns that it takes. */
int text_put(FILE *out, const char *text);
int text_width(const char *text);

/* Pads to `width` columns, or cuts the middle out to fit them. */
void text_put_column(FILE *out, const char *text, int width);

/* The words, quoted as a shell needs them. */
char *text_command(char *const *words, size_t count);

/* Returned by value, so that one printf() can take several. NaN gives "n/a". */
struct figure {
	char text[32];
};

struct figure figure_count(double count);		  /* 1.23 G */
struct figure figure_seconds(double seconds);		  /* 12.3 ms */
struct figure figure_percent(double share, int decimals); /* 45.6% */

#endif
