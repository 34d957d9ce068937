#include "topdown/thread/abi.h"
#include "topdown/thread/registry.h"
#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct row {
	int tid;
	unsigned depth;
	const char *region;
	char thread[16];
	size_t above; /* how many rows up its parent is */
	uint64_t calls;
	double overhead_slots;
	struct topdown_breakdown inclusive, self;
};

struct topdown_snapshot {
	struct rows {
		struct row *at;
		size_t count, room;
	} summed, by_thread;
	struct td_ledger all;
};

/* Turns the ledger's self counts into inclusive ones on the way. */
static int add_rows(struct rows *rows, struct td_ledger *ledger, int tid, const char *name)
{
	size_t ancestors[TD_MAX_DEPTH + 1] = {0};

	if (rows->count + ledger->count > rows->room) {
		struct row *larger =
			reallocarray(rows->at, 2 * rows->room + ledger->count, sizeof(*larger));

		if (!larger)
			return -ENOMEM;
		rows->at = larger;
		rows->room = 2 * rows->room + ledger->count;
	}
	for (size_t i = 0; i < ledger->count; i++) {
		const struct td_line *line = &ledger->lines[i];
		struct row *row = &rows->at[rows->count + i];
		unsigned depth = line->path ? line->path->depth : 0;

		*row = (struct row){tid,
				    depth,
				    line->path ? line->path->name->text : NULL,
				    .above = depth ? i - ancestors[depth - 1] : 0,
				    .calls = line->calls,
				    .overhead_slots = line->overhead_slots};
		snprintf(row->thread, sizeof(row->thread), "%.15s", name);
		ancestors[depth] = i;
		td_publish(&line->sum, line->setup->modelled, &row->self);
	}
	for (size_t i = ledger->count; i-- > 0;) {
		struct td_line *line = &ledger->lines[i];
		struct row *row = &rows->at[rows->count + i];

		td_publish(&line->sum, line->setup->modelled, &row->inclusive);
		if (row->above)
			td_sum_merge(&ledger->lines[i - row->above].sum, &line->sum);
	}
	rows->count += ledger->count;
	return 0;
}

static int add_thread(void *context, const struct td_record *record, const struct td_ledger *old)
{
	struct topdown_snapshot *snapshot = context;
	struct td_ledger own = {0};
	char name[17] = "old threads";
	int status = record ? td_ledger_add_arena(&own, record->arena, record->setup)
			    : td_ledger_add(&own, old);

	if (record && (__atomic_load_n(&record->exited, __ATOMIC_ACQUIRE) ||
		       !td_read_text(name, sizeof(name), "/proc/self/task/%d/comm", record->tid)))
		memcpy(name, record->name, sizeof(record->name));
	td_ledger_settle(&own);
	status = status ?: td_ledger_add(&snapshot->all, &own) ?: add_rows(&snapshot->by_thread, &own, record ? record->tid : TOPDOWN_OLD_THREADS, name);
	free(own.lines);
	return status;
}

int topdown_snapshot_take(struct topdown_snapshot **snapshot)
{
	if (!snapshot)
		return -EINVAL;

	struct topdown_snapshot *taken = calloc(1, sizeof(*taken));
	int cancellation, status = -ENOMEM;

	pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancellation);
	if (taken) {
		status = td_registry_visit(add_thread, taken);
		td_ledger_settle(&taken->all);
		status = status
				 ?: add_rows(&taken->summed, &taken->all, TOPDOWN_ALL_THREADS,
					     "all threads");
		free(taken->all.lines);
	}
	pthread_setcancelstate(cancellation, NULL);
	if (status)
		topdown_snapshot_free(taken);
	*snapshot = status ? NULL : taken;
	return status;
}

int topdown_snapshot_row(const struct topdown_snapshot *snapshot, size_t index,
			 struct topdown_row *row)
{
	if (!snapshot)
		return -EINVAL;
	if (index >= snapshot->summed.count + snapshot->by_thread.count)
		return -ENOENT;

	const struct row *kept = index < snapshot->summed.count
					 ? &snapshot->summed.at[index]
					 : &snapshot->by_thread.at[index - snapshot->summed.count];
	struct topdown_row given = {
		sizeof(given),	     kept->tid,	  kept->depth,	    kept->region ?: kept->thread,
		index - kept->above, kept->calls, &kept->inclusive, &kept->self,
		kept->overhead_slots};

	return td_give(row, &given, sizeof(given));
}

void topdown_snapshot_free(struct topdown_snapshot *snapshot)
{
	if (!snapshot)
		return;
	free(snapshot->summed.at);
	free(snapshot->by_thread.at);
	free(snapshot);
}
