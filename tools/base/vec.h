/* Growable arrays, and uthash set to fail as the command does. */
#ifndef TOOLS_BASE_VEC_H
#define TOOLS_BASE_VEC_H

#include "tools/base/fail.h"
#include <stdlib.h>

#define uthash_fatal(message) fail(message)
#include <uthash.h>

#define LENGTH(array) (sizeof(array) / sizeof((array)[0]))

/* Start it zeroed. */
#define VEC(type)                                                                                  \
	struct {                                                                                   \
		type *at; /* NOLINT(bugprone-macro-parentheses): a type */                         \
		size_t count;                                                                      \
	}

/* The room is the count rounded up to a power of two. */
static inline void *vec_grow(void *items, size_t count, size_t size)
{
	return count & (count - 1) ? items : must(reallocarray(items, count ? 2 * count : 1, size));
}

#define vec_push(vec, ...)                                                                         \
	do {                                                                                       \
		__typeof__(*(vec)->at) pushed_ = __VA_ARGS__;                                      \
		(vec)->at = vec_grow((vec)->at, (vec)->count, sizeof(__typeof__(pushed_)));        \
		(vec)->at[(vec)->count++] = pushed_;                                               \
	} while (0)

#define vec_last(vec) (&(vec)->at[(vec)->count - 1])

#define vec_for_each(item, vec)                                                                    \
	for (__typeof__(*(vec)->at) *item = (vec)->at;                                             \
	     (item) && (item) < (vec)->at + (vec)->count; (item)++)

#endif
