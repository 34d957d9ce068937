/* --interval: rows that stream as they end, and are kept only if some output needs them later. */
#ifndef TOOLS_MEASURE_INTERVALS_H
#define TOOLS_MEASURE_INTERVALS_H

#include "tools/measure/session.h"

void intervals_open(struct session *session);

/* Call it after a flush. Times are in seconds since the run began. */
void intervals_end_one(struct session *session, double start, double end);
void intervals_close(struct session *session);

#endif
