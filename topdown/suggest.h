/* The known names that are nearest to one that was mistyped. */
#ifndef TOPDOWN_SUGGEST_H
#define TOPDOWN_SUGGEST_H

struct td_suggestions {
	const char *wanted;
	struct td_suggestion {
		char name[128]; /* empty if none was near */
		unsigned distance;
	} best[2];
};

void td_suggest(struct td_suggestions *suggestions, const char *candidate);

#endif
