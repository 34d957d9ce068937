/* Every thread that has opened, for snapshots. Readers take no lock that a thread's regions need.
 */
#ifndef TOPDOWN_THREAD_REGISTRY_H
#define TOPDOWN_THREAD_REGISTRY_H

#include "topdown/thread/ledger.h"
#include "topdown/thread/reader.h"
#include <urcu/list.h>

struct td_record {
	struct cds_list_head list;
	struct td_record *next_unlinked;
	int tid;
	char name[16];	 /* at its opening, and again at its exit */
	uint64_t exited; /* its place in the order of exits, from 1 */
	const struct td_setup *setup;
	struct topdown_error failure; /* why nothing is measured, if its code is set */
	struct td_arena *arena;
	struct td_descriptors descriptors;
};

void td_registry_add(struct td_record *record);

/* The registry now owns the record and its arena. */
void td_registry_retire(struct td_record *record);

/* Calls `visit` for each thread, and with NULL and their ledger for the old ones, until it fails.
 */
typedef int td_visitor(void *context, const struct td_record *record, const struct td_ledger *old);
int td_registry_visit(td_visitor *visit, void *context);

void td_registry_before_fork(void);
void td_registry_after_fork(bool in_child);

#endif
