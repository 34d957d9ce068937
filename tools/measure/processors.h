#ifndef TOOLS_MEASURE_PROCESSORS_H
#define TOOLS_MEASURE_PROCESSORS_H

#include "tools/measure/session.h"

/* Starts counting on each processor of --system-wide or --cgroup. */
void processors_open(struct session *session);

/* Whether the run counts both threads of every core that it counts, in each of its rows. */
bool counts_whole_cores(const struct options *options);

#endif
