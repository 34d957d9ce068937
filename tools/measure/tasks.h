/*
 * Follows the threads of an unmodified program. The kernel sends no counts when a thread exits, so
 * each gets an overlay as soon as its fork record comes; what it did before stays in the base.
 */
#ifndef TOOLS_MEASURE_TASKS_H
#define TOOLS_MEASURE_TASKS_H

#include "tools/measure/counter.h"

void tasks_open(struct session *session);

/* Follows a thread and all that it starts. False if it has gone. */
bool tasks_add_root(struct session *session, int pid, int tid, bool from_exec);

/* Gives up a thread's counters, for libtopdown to count it. Returns its row, or 0 for none. */
uint32_t tasks_release(struct session *session, int pid, int tid);

/* Reads the records that have come. */
void tasks_catch_up(struct session *session);

/* Finishes every overlay. */
void tasks_close(struct session *session);

#endif
