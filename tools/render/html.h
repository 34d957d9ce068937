/* One self-contained page, for a result or a comparison. */
#ifndef TOOLS_RENDER_HTML_H
#define TOOLS_RENDER_HTML_H

#include "tools/render/sheet.h"

/* As text, in an element or in a quoted attribute. */
void html_put(FILE *out, const char *text);
void html_put_element(FILE *out, const char *tag, const char *text);

void html_begin(FILE *out, const char *heading);
void html_end(FILE *out);

/* A node's category as a class: each has a colour and a pattern. */
const char *html_class(int node);
void html_put_legend(FILE *out, const struct td_breakdown *total);

/* Level 1 side by side. With `decimals` of 0 or more, the parts that have room are labelled. */
void html_put_stacked(FILE *out, const struct td_breakdown *breakdown, int decimals);

/* " title=..." with a row's name, slots and shares. */
void html_put_tooltip(FILE *out, const struct table *table, const char *name,
		      const struct td_breakdown *breakdown);

void html_put_sheet(FILE *out, const struct sheet *sheet);
void html_put_list(FILE *out, const char *class, const sentences *list);

/* All of a result but its heading. */
void html_put_result(FILE *out, const struct result *result);

/* These draw nothing if the result lacks the view. */
void html_put_timeline(FILE *out, const struct result *result);
void html_put_flame_graph(FILE *out, const struct result *result);

#endif
