/* Events by the names that users know. */
#ifndef TOPDOWN_EXTRAS_H
#define TOPDOWN_EXTRAS_H

#include "topdown/plan.h"

/* Copies the names from a comma-separated list, which may be NULL. */
int td_extras_split(struct td_request *request, const char *list, struct topdown_error *error);

/* Encodes each for every core type that has it: a raw code, a sysfs name, or a libpfm4 name. */
int td_extras_encode(struct td_plan *plan, struct topdown_error *error);

/* Adds the bits of an event that the PMU lists in sysfs, such as "mem-loads", to `code`. */
bool td_encode_sysfs(const char *pmu, const char *name, struct td_extra_code *code);

#endif
