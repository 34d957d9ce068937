/* SPDX-License-Identifier: MIT */
/* Times this machine's clock and memory. */
#ifndef MODEL_PROBE_H
#define MODEL_PROBE_H

#include <stdbool.h>

#include "cores.h"

/* Cycles a second, from a chain of additions that take one cycle each. */
double model_probe_clock(void);

/* Replaces the parameters of @core that lie beyond its L2, and store_bypass. False if memory is
 * short. */
bool model_probe_memory(struct model_core *core);

#endif
