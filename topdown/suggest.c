#include "topdown/suggest.h"
#include <ctype.h>
#include <stdio.h>
#include <string.h>

enum {
	LONGEST = 127
};

static unsigned smaller(unsigned a, unsigned b)
{
	return a < b ? a : b;
}

static unsigned edit_distance(const char *from, const char *to)
{
	unsigned row[LONGEST + 1], length = strnlen(to, LONGEST);

	for (unsigned i = 0; i <= length; i++)
		row[i] = i;
	for (; *from; from++) {
		unsigned diagonal = row[0]++;

		for (unsigned i = 1; i <= length; i++) {
			unsigned replaced = diagonal + (toupper((unsigned char)*from) !=
							toupper((unsigned char)to[i - 1]));

			diagonal = row[i];
			row[i] = smaller(replaced, 1 + smaller(row[i], row[i - 1]));
		}
	}
	return row[length];
}

void td_suggest(struct td_suggestions *suggestions, const char *candidate)
{
	struct td_suggestion *best = suggestions->best,
			     found = {.distance = edit_distance(suggestions->wanted, candidate)};

	if (found.distance > 1 + strlen(suggestions->wanted) / 3 &&
	    !strcasestr(candidate, suggestions->wanted))
		return;
	if (strcmp(candidate, best[0].name) == 0 || strcmp(candidate, best[1].name) == 0)
		return;
	snprintf(found.name, sizeof(found.name), "%s", candidate);
	if (!*best[0].name || found.distance < best[0].distance) {
		best[1] = best[0];
		best[0] = found;
	} else if (!*best[1].name || found.distance < best[1].distance) {
		best[1] = found;
	}
}
