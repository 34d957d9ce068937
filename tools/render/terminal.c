#include "tools/render/terminal.h"
#include "tools/base/output.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool locale_is_utf8(void)
{
	static const char *const variables[] = {"LC_ALL", "LC_CTYPE", "LANG"};

	for (size_t i = 0; i < sizeof(variables) / sizeof(variables[0]); i++) {
		const char *name = getenv(variables[i]);

		if (name && *name)
			return strcasestr(name, "utf-8") || strcasestr(name, "utf8");
	}
	return false;
}

struct terminal terminal_for(FILE *out)
{
	if (wants_colour(out))
		return (struct terminal){out, locale_is_utf8(), "\033[1m", "\033[2m", "\033[0m"};
	return (struct terminal){out, locale_is_utf8(), "", "", ""};
}

const char *terminal_colour(const struct terminal *terminal, int node)
{
	static const char *const colours[TD_LEVEL1_NODES] = {"\033[32m", "\033[35m", "\033[33m",
							     "\033[34m", "\033[36m"};

	return *terminal->plain ? colours[node < TD_LEVEL1_NODES ? node : td_parent(node)] : "";
}

void terminal_bar(const struct terminal *terminal, int node, double share, int width)
{
	static const char *const eighths[] = {"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"};
	int steps = terminal->unicode ? 8 : 1;
	int length = isnan(share) ? 0 : (int)(share * width * steps + 0.5);

	fputs(terminal_colour(terminal, node), terminal->out);
	for (int i = 0; i < length / steps; i++)
		fputs(terminal->unicode ? "█" : "#", terminal->out);
	fprintf(terminal->out, "%s%s%*s", eighths[length % steps], terminal->plain,
		width - (length + steps - 1) / steps, "");
}

void terminal_stacked_bar(const struct terminal *terminal, const struct td_breakdown *breakdown,
			  int width)
{
	/* Each category has its own letter, so that the bar reads without colour. */
	static const char letters[] = "RSFBT";
	double reached = 0;
	int drawn = 0;

	for (int node = 0; breakdown->doubt == TD_SOUND && node < TD_LEVEL1_NODES; node++) {
		reached += isnan(breakdown->share[node]) ? 0 : breakdown->share[node];
		fputs(terminal_colour(terminal, node), terminal->out);
		for (; drawn < width && drawn + 0.5 < reached * width; drawn++)
			fputc(letters[node], terminal->out);
	}
	fprintf(terminal->out, "%s%*s", terminal->plain, width - drawn, "");
}
