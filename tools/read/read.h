/* Fills a table from a saved run or from the output of perf stat. docs/format.md has the limits. */
#ifndef TOOLS_READ_READ_H
#define TOOLS_READ_READ_H

#include "tools/table/table.h"

/*
 * `text` ends with a NUL, and `table` starts zeroed. Each returns NULL, or else the place and the
 * cause of what is wrong, to be freed. The table is to be freed either way.
 */
char *read_saved(struct table *table, const char *text, size_t size);
char *read_perf_stat(struct table *table, const char *text, const char *uarch);

/* Either kind of file; "-" is standard input. Fails with the file's name. */
void read_file(struct table *table, const char *path, const char *uarch);

/* Why two runs can be neither added up nor compared; NULL if they can. */
const char *runs_mismatch(const struct table *first, const struct table *second);

/* Adds up runs that went on side by side, such as ranks. It empties and frees each of `parts`. */
void merge_tables(struct table *merged, struct table *parts, char *const *names, size_t count);

#endif
