/* Libraries that are loaded at first use, since loading them costs more than all our start-up. */
#ifndef TOPDOWN_LOAD_H
#define TOPDOWN_LOAD_H

#include <dlfcn.h>
#include <stdbool.h>

/*
 * Given a list macro such as `#define PFM(X) X(pfm_initialize) X(...)`, defines `library`, with a
 * pointer to each function under its own name, and `bool load_library(void)` to fill them in.
 */
#define TD_LOADABLE(library, soname, LIST)                                                         \
	static struct {                                                                            \
		LIST(TD_DECLARE_POINTER)                                                           \
	} library;                                                                                 \
	static bool load_##library(void)                                                           \
	{                                                                                          \
		void *handle = dlopen(soname, RTLD_LAZY | RTLD_LOCAL);                             \
		__typeof__(library) *loaded = &(library);                                          \
		return handle LIST(TD_FIND_POINTER);                                               \
	}

#define TD_DECLARE_POINTER(function) __typeof__(function) *(function);
#define TD_FIND_POINTER(function) &&(loaded->function = dlsym(handle, #function))

#endif
