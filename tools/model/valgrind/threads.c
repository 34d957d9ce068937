// SPDX-License-Identifier: GPL-2.0-or-later
/* Each thread's totals, and its record in the report. */
#include "tool.h"

#include <pub_tool_clientstate.h>
#include <pub_tool_libcfile.h>
#include <pub_tool_libcproc.h>
#include <pub_tool_threadstate.h>

static struct thread *threads;
static UInt record_count;

static void read_name(Int tid, char *name, Int size)
{
	HChar path[64];

	VG_(snprintf)(path, sizeof(path), "/proc/self/task/%d/comm", tid);

	Int fd = VG_(fd_open)(path, VKI_O_RDONLY, 0);

	if (fd < 0)
		return;

	Int length = VG_(read)(fd, name, size);

	if (length > 0)
		name[length - 1] = '\0'; /* the newline */
	VG_(close)(fd);
}

static void save(const struct thread *thread, UInt flags)
{
	struct totals own;
	struct wire_thread record = {
		.magic = WIRE_MAGIC,
		.flags = thread->flags | flags,
		.pid = VG_(getpid)(),
		.tid = thread->tid,
	};

	for (int part = 0; part < COST_PARTS; part++)
		own.parts[part] = thread->totals.parts[part] - thread->inherited.parts[part];
	sampler_counts(sampler, &own, record.counts);
	record.l3_bound = (uint64_t)own.parts[COST_L3_BOUND];
	record.dram_bound = (uint64_t)own.parts[COST_DRAM_BOUND];
	read_name(thread->tid, record.name, sizeof(record.name));
	files_write_thread(thread->record, &record);
}

/* For the calling thread. */
static void open_record(struct thread *thread)
{
	thread->tid = VG_(gettid)();
	thread->record = record_count++;
	thread->flags = 0;
	thread->inherited = thread->totals;
	thread->next_checkpoint = thread->totals.parts[COST_INSTRUCTIONS] + WIRE_PROGRESS_STEP;
	save(thread, WIRE_RUNNING);
}

struct thread *thread_get(ThreadId id)
{
	if (!threads[id].tid)
		open_record(&threads[id]);
	return &threads[id];
}

void thread_checkpoint(struct thread *thread)
{
	if (thread->totals.parts[COST_INSTRUCTIONS] < thread->next_checkpoint)
		return;
	thread->next_checkpoint += WIRE_PROGRESS_STEP;
	files_add_progress();
	save(thread, WIRE_RUNNING);
}

static void release(struct thread *thread)
{
	VG_(free)(thread->calls);
	*thread = (struct thread){0};
}

static void before_creation(ThreadId parent, ThreadId child)
{
	(void)child;
	if (options.sharing && parent != VG_INVALID_THREADID)
		sharing_start();
}

static void before_exit(ThreadId id)
{
	if (threads[id].tid)
		save(&threads[id], 0);
	release(&threads[id]);
}

void threads_save(UInt flags)
{
	for (ThreadId id = 0; id < VG_N_THREADS; id++)
		if (threads[id].tid)
			save(&threads[id], flags);
}

void threads_after_fork(ThreadId survivor)
{
	for (ThreadId id = 0; id < VG_N_THREADS; id++)
		if (id != survivor && threads[id].tid)
			release(&threads[id]);
	record_count = 0;
	open_record(&threads[survivor]);
}

void threads_init(void)
{
	threads = allocate(VG_N_THREADS * sizeof(*threads));
	VG_(track_pre_thread_ll_create)(before_creation);
	VG_(track_pre_thread_ll_exit)(before_exit);
	/* The kernel has named the process after this tool. */
	if (VG_(args_the_exename))
		VG_(prctl)(VKI_PR_SET_NAME, (Addr)VG_(basename)(VG_(args_the_exename)), 0, 0, 0);
}
