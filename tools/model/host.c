// SPDX-License-Identifier: MIT
/* The core that stands for this machine, and the file that remembers its memory behaviour. */
#include "model.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "file.h"
#include "probe.h"

#define PROBED_PARAMETERS 7
#define MAX_FACTOR 8 /* the probe stays within this of the nominal figure */

struct probed {
	uint32_t *fields[PROBED_PARAMETERS];
};

static struct probed probed_parameters(struct model_core *core)
{
	return (struct probed){{&core->l3_kib, &core->l3_latency, &core->l3_line_cycles,
				&core->dram_latency, &core->dram_line_cycles,
				&core->page_walk_latency, &core->store_bypass}};
}

/* Makes the folders on the way. A home can be shared, so the name tells machines apart. */
static bool cache_path(char path[PATH_MAX], const struct model_core *core)
{
	const char *cache = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
	char parent[PATH_MAX], folder[PATH_MAX], name[128], host[64] = "";

	if (!cache || cache[0] != '/') {
		if (!home || home[0] != '/' || model_path(parent, home, ".cache"))
			return false;
		cache = parent;
	}
	if (model_path(folder, cache, "topdown"))
		return false;
	mkdir(cache, 0700);
	mkdir(folder, 0700);
	gethostname(host, sizeof(host) - 1);
	snprintf(name, sizeof(name), "memory-1-%s-%s", core->name, host);
	return !model_path(path, folder, name);
}

static bool load(const char *path, struct model_core *core)
{
	struct model_core loaded = *core;
	struct probed probed = probed_parameters(&loaded);
	char *text = NULL;
	size_t size;

	if (model_read_file(path, &text, &size) || !text)
		return false;

	char *next = text;
	bool valid = true;

	for (int i = 0; i < PROBED_PARAMETERS; i++) {
		uint64_t value = strtoull(next, &next, 10), nominal = *probed.fields[i];

		valid &= value <= nominal * MAX_FACTOR && value >= nominal / MAX_FACTOR;
		*probed.fields[i] = (uint32_t)value;
	}
	valid &= !strcmp(next, "\n");
	free(text);
	if (valid)
		*core = loaded;
	return valid;
}

static void save(const char *path, struct model_core *core)
{
	struct probed probed = probed_parameters(core);
	char text[PROBED_PARAMETERS * sizeof("4294967295") + 1];
	size_t length = 0;

	for (int i = 0; i < PROBED_PARAMETERS; i++)
		length += snprintf(text + length, sizeof(text) - length, "%" PRIu32 "\n",
				   *probed.fields[i]);
	model_write_file(path, text, length); /* if it fails, the next run probes again */
}

bool model_core_for_host(struct model_core *core)
{
	char path[PATH_MAX];

	model_core_find(model_core_nearest(), core);

	bool has_cache = cache_path(path, core);

	if (has_cache && load(path, core))
		return true;
	if (!model_probe_memory(core))
		return false;
	if (has_cache)
		save(path, core);
	return true;
}
