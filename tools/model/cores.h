/* SPDX-License-Identifier: MIT */
/* The cores that the model knows, as data. */
#ifndef MODEL_CORES_H
#define MODEL_CORES_H

#include <stdbool.h>
#include <stddef.h>

#include "pipeline/core.h"

/* The name of the core at @index, or NULL past the last. */
const char *model_core_name(size_t index);

/* Fills @core with the fixed parameters of the core called @name; false if there is none. */
bool model_core_find(const char *name, struct model_core *core);

/* The name of the known core that is most like this machine's. */
const char *model_core_nearest(void);

/* The same for the x86 processor with this CPUID vendor string, family and model. */
const char *model_core_nearest_x86(const char *vendor, unsigned int family, unsigned int model);

/* Gives the parameter at @index; false past the last. */
bool model_core_parameter(const struct model_core *core, size_t index, const char **name,
			  uint32_t *value);

#endif
