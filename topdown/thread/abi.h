/* Size-tagged structs, to and from callers who may be older or newer than we are. */
#ifndef TOPDOWN_THREAD_ABI_H
#define TOPDOWN_THREAD_ABI_H

#include "topdown/thread/setup.h"

/* Copies as much as both know, keeping the caller's size. */
int td_give(void *theirs, const void *ours, size_t size);

/* Gives `error` to a caller who wants it, and returns its code. */
int td_give_error(struct topdown_error *theirs, const struct topdown_error *error);

void td_publish(const struct td_sum *sum, bool modelled, struct topdown_breakdown *breakdown);

#endif
