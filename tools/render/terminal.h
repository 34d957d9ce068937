/* Colours and bars, in plain ASCII where the reader may have no more. */
#ifndef TOOLS_RENDER_TERMINAL_H
#define TOOLS_RENDER_TERMINAL_H

#include "topdown/breakdown.h"
#include <stdio.h>

struct terminal {
	FILE *out;
	bool unicode;
	const char *bold, *dim, *plain; /* escape sequences, or "" */
};

struct terminal terminal_for(FILE *out);

/* The escape sequence for a node's colour, or "". */
const char *terminal_colour(const struct terminal *terminal, int node);

/* Both take exactly `width` columns. */
void terminal_bar(const struct terminal *terminal, int node, double share, int width);
void terminal_stacked_bar(const struct terminal *terminal, const struct td_breakdown *breakdown,
			  int width);

#endif
