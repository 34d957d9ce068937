#include "tools/measure/tasks.h"
#include "tools/base/text.h"
#include "tools/measure/resets.h"
#include "tools/measure/ring.h"
#include "topdown/error.h"
#include <errno.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum {
	RING_PAGES = 32,
	NAME_SIZE = 16
};

struct task {
	int tid, pid;
	char name[NAME_SIZE];
	uint32_t row;
	bool tried, exited;
	struct counter *counter;
	UT_hash_handle hh;
};

/* An inherited event can have a ring only if it is bound to a processor. */
struct tracker {
	struct ring ring;
	struct watcher watcher;
	struct session *session;
	int cpu;
	VEC(int) fds; /* one for each root; the first owns the ring */
	size_t watched;
};

struct tasks {
	struct task *by_tid;
	VEC(struct tracker) trackers;
};

static struct task *find(const struct session *session, int tid)
{
	struct task *task;

	HASH_FIND_INT(session->tasks->by_tid, &tid, task);
	return task;
}

static void rename_task(struct session *session, struct task *task, const char *name)
{
	snprintf(task->name, sizeof(task->name), "%.15s", name);
	if (task->row) {
		free(session->table->threads.at[task->row - 1].name);
		session->table->threads.at[task->row - 1].name = text_copy(task->name);
	}
}

static struct task *find_or_add(struct session *session, int pid, int tid)
{
	struct task *task = find(session, tid);

	if (!task) {
		task = allocate(1, sizeof(*task));
		task->tid = tid;
		HASH_ADD_INT(session->tasks->by_tid, tid, task);
	}
	task->pid = pid;
	return task;
}

static void give_row(struct session *session, struct task *task)
{
	if (!session->options->per_thread || task->row)
		return;
	vec_push(&session->table->threads, {task->pid, task->tid, text_copy(task->name)});
	task->row = session->table->threads.count;
}

static void follow(struct session *session, struct task *task, bool from_exec)
{
	if (task->tried)
		return;
	task->tried = true;

	const struct td_plan *plan = session->thread_plan;
	bool metrics = td_plan_uses_metrics(plan);
	struct td_target target = {.pid = task->tid,
				   .cpu = -1,
				   .enable_on_exec = from_exec,
				   .sampler = metrics ? &resets_sampler : NULL};
	struct counter *counter = counter_new(session);
	struct topdown_error error;
	int status = counter_open(session, counter, plan, TD_ALL_CORES, &target);

	if (status)
		td_explain_open(&error, status, plan->request.scope == TOPDOWN_SCOPE_ALL, false);
	else if ((status = resets_open(session, counter)))
		td_explain_map(&error, status);
	if (status) {
		/* A task that is exiting has lost its memory, and with it the leave to watch it. */
		if (status != -ESRCH && status != -EACCES)
			session_note(session, "Some threads were counted only as part of the total",
				     &error);
		counter_close(session, counter);
		return;
	}
	if (!from_exec)
		counter_enable(counter);
	give_row(session, task);
	counter->overlay = true;
	counter->thread = task->row;
	task->counter = counter;
}

static void stop_following(struct session *session, struct task *task)
{
	if (task->counter)
		counter_finish(session, task->counter);
	task->counter = NULL;
}

static void forget(struct session *session, struct task *task)
{
	stop_following(session, task);
	HASH_DEL(session->tasks->by_tid, task);
	free(task);
}

/* Each processor has its own ring, so a thread's records can come in any order. */
static void read_record(void *context, const struct perf_event_header *record)
{
	struct session *session = context;
	const int *ids = (const void *)(record + 1);
	struct task *task;

	switch (record->type) {
	case PERF_RECORD_FORK: { /* pid, parent's pid, tid, parent's tid */
		const struct task *parent = find(session, ids[3]);

		task = find(session, ids[2]);
		if (task && task->exited)
			forget(session, task);
		task = find_or_add(session, ids[0], ids[2]);
		if (!*task->name && parent && parent != task)
			rename_task(session, task, parent->name);
		follow(session, task, false);
		break;
	}
	case PERF_RECORD_COMM: /* pid, tid, name */
		rename_task(session, find_or_add(session, ids[0], ids[1]), (const char *)&ids[2]);
		break;
	case PERF_RECORD_EXIT:
		task = find(session, ids[2]);
		if (task && task->row) {
			stop_following(session, task);
			task->exited = true;
		} else if (task) {
			forget(session, task);
		}
		break;
	case PERF_RECORD_LOST:
		table_note(session->table, "Threads started faster than they could be followed; "
					   "some are counted only as part of the total.");
		break;
	default:
		break;
	}
}

static void drain(void *context, bool hung_up)
{
	struct tracker *tracker = context;
	struct loop *loop = tracker->session->loop;

	ring_drain(&tracker->ring, read_record, tracker->session);
	/* A root with no descendants left would wake us for ever; any other can wake us instead. */
	if (hung_up) {
		loop_forget(loop, tracker->fds.at[tracker->watched]);
		if (++tracker->watched < tracker->fds.count)
			loop_watch(loop, tracker->fds.at[tracker->watched], &tracker->watcher);
	}
}

void tasks_open(struct session *session)
{
	struct td_cpus cpus;

	session->tasks = allocate(1, sizeof(*session->tasks));
	if (!td_online_cpus(&cpus))
		fail("cannot read the list of online processors");
	for_each_cpu(cpu, &cpus)
		vec_push(&session->tasks->trackers, {.session = session, .cpu = cpu});
}

static int track(struct tracker *tracker, int tid)
{
	struct perf_event_attr attr = {
		.type = PERF_TYPE_SOFTWARE,
		.config = PERF_COUNT_SW_DUMMY,
		.inherit = 1,
		.exclude_kernel = 1,
		.task = 1,
		.comm = 1,
		.watermark = 1,
		.wakeup_watermark = 1,
	};
	struct topdown_error error;
	int fd = td_perf_open(&attr, tid, tracker->cpu, -1, 0), status;

	if (fd == -ESRCH)
		return fd;
	if (fd < 0) {
		td_explain_open(&error, fd, false, false);
		fail_with_error(&error);
	}
	vec_push(&tracker->fds, fd);
	if (tracker->fds.count > 1)
		status = ioctl(fd, PERF_EVENT_IOC_SET_OUTPUT, tracker->fds.at[0]) ? -errno : 0;
	else
		status = ring_open(&tracker->ring, fd, RING_PAGES);
	if (status) {
		td_explain_map(&error, status);
		fail_with_error(&error);
	}
	tracker->watcher = (struct watcher){drain, tracker};
	if (tracker->fds.count == 1)
		loop_watch(tracker->session->loop, fd, &tracker->watcher);
	return 0;
}

bool tasks_add_root(struct session *session, int pid, int tid, bool from_exec)
{
	char name[NAME_SIZE + 1] = "";

	vec_for_each(tracker, &session->tasks->trackers)
		if (track(tracker, tid))
			return false;

	struct task *task = find_or_add(session, pid, tid);

	td_read_text(name, sizeof(name), "/proc/%d/task/%d/comm", pid, tid);
	rename_task(session, task, name);
	follow(session, task, from_exec);
	return true;
}

void tasks_catch_up(struct session *session)
{
	vec_for_each(tracker, &session->tasks->trackers)
		if (tracker->ring.page)
			drain(tracker, false);
}

uint32_t tasks_release(struct session *session, int pid, int tid)
{
	tasks_catch_up(session);

	struct task *task = find_or_add(session, pid, tid);

	stop_following(session, task);
	task->tried = true;
	give_row(session, task);
	return task->row;
}

void tasks_close(struct session *session)
{
	struct tasks *tasks = session->tasks;

	tasks_catch_up(session);
	vec_for_each(tracker, &tasks->trackers) {
		ring_close(&tracker->ring);
		vec_for_each(fd, &tracker->fds)
			close(*fd);
		free(tracker->fds.at);
	}

	struct task *task = tasks->by_tid;

	HASH_CLEAR(hh, tasks->by_tid);
	for (struct task *next; task; task = next) {
		next = task->hh.next;
		stop_following(session, task);
		free(task);
	}
	free(tasks->trackers.at);
	free(tasks);
	session->tasks = NULL;
}
