/* Region names and paths, kept once for the whole process and never freed. Lock-free. */
#ifndef TOPDOWN_THREAD_NAMES_H
#define TOPDOWN_THREAD_NAMES_H

#include <stdint.h>

struct td_name {
	uint64_t hash;
	const struct td_name *next;
	char text[];
};

/* NULL stands for the empty path, outside all regions. */
struct td_path {
	const struct td_path *next, *parent;
	const struct td_name *name;
	const struct td_path *shown; /* the same, with direct recursion folded */
	uint64_t serial;
	unsigned depth;
};

/* Both return NULL if memory is short, or past the limit on their number. */
const struct td_name *td_name_of(const char *text);
const struct td_path *td_path_of(const struct td_path *parent, const struct td_name *name);

#endif
