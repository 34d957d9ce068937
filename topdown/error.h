/* Errors as values: the cause, a message, and the smallest fix. */
#ifndef TOPDOWN_ERROR_H
#define TOPDOWN_ERROR_H

#include "arch/machine.h"
#include <topdown.h>

/* Returns `code`. */
TD_PRINTF(5)
int td_fail(struct topdown_error *error, int code, enum topdown_cause cause, const char *fix,
	    const char *format, ...);

/* Each explains a negative errno, and returns it. */
int td_explain_open(struct topdown_error *error, int code, bool with_kernel, bool by_processor);
int td_explain_map(struct topdown_error *error, int code);

/* Says why no core type can give level 1. Returns -ENODEV. */
int td_explain_machine(struct topdown_error *error, const struct td_machine *machine);

#endif
