#ifndef TOOLS_MEASURE_ATTACH_H
#define TOOLS_MEASURE_ATTACH_H

#include "tools/measure/session.h"

/* Starts counting every thread of --pid. Returns a descriptor that is readable once it has ended.
 */
int attach_process(struct session *session);

/* The CPU time that the process and its ended children have used. False if it has gone. */
bool process_times(long pid, struct run *times);

#endif
