/* One line a call stack, with its own slots, as flamegraph.pl and speedscope read them. */
#include "tools/base/text.h"
#include "tools/render/render.h"

void render_folded(FILE *out, const struct result *result)
{
	VEC(char *) names = {0};

	vec_for_each(row, &result->views[VIEW_STACKS]) {
		char *name = format_text("%s", row->name);

		/* The format has no escape for its separator. */
		for (char *at = name; (at = strchr(at, ';'));)
			*at = ':';
		while (names.count > row->depth)
			free(names.at[--names.count]);
		vec_push(&names, name);
		if (!(row->self.slots >= 1))
			continue;
		vec_for_each(each, &names) {
			text_put(out, *each);
			fputc(each == vec_last(&names) ? ' ' : ';', out);
		}
		fprintf(out, "%.0f\n", row->self.slots);
	}
	vec_for_each(each, &names)
		free(*each);
	free(names.at);
}
