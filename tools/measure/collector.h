/* The command's end of topdown/link.h: takes the counters and regions of libtopdown's threads. */
#ifndef TOOLS_MEASURE_COLLECTOR_H
#define TOOLS_MEASURE_COLLECTOR_H

#include "tools/measure/session.h"

/* Also sets the variables that tell libtopdown where we are and what to count. */
void collector_open(struct session *session);

/* Adds what the threads hold now to the table. */
void collector_close(struct session *session);

#endif
