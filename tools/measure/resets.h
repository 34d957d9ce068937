/*
 * Keeps a thread's PERF_METRICS fresh. A restore after a context switch has only 8 bits, so a short
 * time slice vanishes beside a long history. A sample that reads the group resets that history, and
 * the samples and switches together bound what was lost all the same.
 */
#ifndef TOOLS_MEASURE_RESETS_H
#define TOOLS_MEASURE_RESETS_H

#include "tools/measure/counter.h"

/* For td_target.sampler. */
extern const struct perf_event_attr resets_sampler;

/* Starts on the counter's group that has metrics. Returns 0 or a negative errno. */
int resets_open(struct session *session, struct counter *counter);

/* Slots that may have been misplaced since the last call, given the total just read. */
double resets_take_bound(struct resets *resets, uint64_t slots);

/* Context switches seen so far by all of them. */
long resets_switches(void);

void resets_close(struct resets *resets);

#endif
