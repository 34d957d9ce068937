/* A thread's life: opening, fork, and exit. */
#include "topdown/thread/thread.h"
#include "topdown/error.h"
#include "topdown/link.h"
#include "topdown/thread/abi.h"
#include "topdown/thread/registry.h"
#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

static struct td_thread unopened;
__thread struct td_thread *td_self = &unopened;

static __thread struct {
	bool barred;		    /* opening, past its exit, or out of memory */
	const struct td_path *path; /* the regions that were open at fork() */
	uint64_t excess;
} local __attribute__((tls_model("initial-exec")));

static pthread_key_t exit_key;
static bool has_exit_key;

static void free_state(struct td_thread *thread)
{
	td_self = &unopened;
	if (thread != &unopened)
		munmap(thread, sizeof(*thread));
}

static void close_thread(struct td_thread *thread)
{
	int cancellation;

	pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancellation);
	if (thread->has_regions)
		td_regions_end_all(thread);
	/* From here on a signal handler's sample finds the thread closed. */
	td_self = &unopened;
	__atomic_signal_fence(__ATOMIC_SEQ_CST);
	td_reader_close(&thread->reader);
	td_tree_close(&thread->tree);
	prctl(PR_GET_NAME, thread->record->name);
	thread->tree.arena->finished = 1;
	td_registry_retire(thread->record);
	free_state(thread);
	pthread_setcancelstate(cancellation, NULL);
}

static void at_thread_exit(void *unused)
{
	local.barred = true;
	if (td_self->record)
		close_thread(td_self);
}

static void before_fork(void)
{
	const struct td_region *open = td_open_region(td_self);

	if (open) {
		local.path = open->path;
		local.excess = td_self->excess;
	}
	td_setups_lock();
	td_registry_before_fork();
}

static void in_parent(void)
{
	td_registry_after_fork(false);
	td_setups_unlock();
}

static void in_child(void)
{
	free_state(td_self);
	td_registry_after_fork(true);
	td_setups_unlock();
}

/* Early, so that in a child our handler runs before any of the host's that opens the thread. */
__attribute__((constructor(101))) static void watch_forks(void)
{
	pthread_atfork(before_fork, in_parent, in_child);
}

static void start_process(void)
{
	has_exit_key = pthread_key_create(&exit_key, at_thread_exit) == 0;
}

/* The regions that are open at exit() end there. A plugin with the static library may be unloaded.
 */
__attribute__((destructor)) static void end_process(void)
{
	if (td_self->has_regions)
		td_regions_end_all(td_self);
	if (has_exit_key)
		pthread_key_delete(exit_key);
	has_exit_key = false;
}

static uint64_t cpu_time(void)
{
	struct timespec now = {0};

	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
	return now.tv_sec * 1000000000ull + now.tv_nsec;
}

static void tell_command(const struct td_thread *thread, uint64_t start, int arena,
			 const struct topdown_error *failure)
{
	const struct td_descriptors *descriptors = &thread->record->descriptors;
	const struct td_setup *setup = thread->reader.setup;
	struct td_message message = {.kind = TD_OPENED,
				     .own_scope = setup->own_scope,
				     .own_events = setup->own_events,
				     .opening_ns = cpu_time() - start,
				     .layout = setup->layout};
	int fds[TD_LINK_MAX_FDS] = {arena}, count = 1;

	if (failure->code || arena < 0) {
		message.kind = TD_FAILED;
		snprintf(message.text, sizeof(message.text), "%.240s%s%.240s",
			 failure->code ? failure->message : "no memory could be shared",
			 *failure->fix ? ". Fix: " : "", failure->fix);
	}
	for (unsigned group = 0; group < descriptors->count; group++)
		for (int member = 0; member < td_group_size(&descriptors->groups[group]); member++)
			fds[count++] = descriptors->groups[group].fds[member];
	td_link_send(&message, fds, arena < 0 ? 0 : count);
}

/* Regions go on without counters, counting calls; samples do not. */
static int fill_state(struct td_thread *thread, const struct topdown_options *options,
		      bool for_regions, struct topdown_error *error)
{
	struct td_record *record = thread->record;
	struct td_settings settings;
	uint64_t start = cpu_time();
	int arena = -1;

	td_link_send(&(struct td_message){.kind = TD_CLAIM}, NULL, 0);
	record->setup = thread->setup =
		td_settings_from(&settings, options, error) ? NULL : td_setup_for(&settings, error);
	if (!record->setup ||
	    td_reader_open(&thread->reader, record->setup, &record->descriptors, error)) {
		if (!for_regions)
			return error->code;
		record->failure = *error;
		record->setup = thread->setup = &td_no_setup;
		td_reader_open(&thread->reader, record->setup, &record->descriptors, error);
	}

	int status = td_tree_open(&thread->tree, &record->setup->layout,
				  td_link_exists() ? &arena : NULL);

	if (status) {
		td_explain_map(error, status);
		td_reader_close(&thread->reader);
	}
	tell_command(thread, start, status ? -1 : arena, error);
	if (arena >= 0)
		close(arena);
	/* Closing needs the leader, to stop the command's copy of the group. */
	if (!status && (for_regions || !td_link_exists()))
		td_reader_shed_descriptors(&thread->reader);
	return status;
}

static int make_state(const struct topdown_options *options, bool for_regions,
		      struct topdown_error *error)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;
	static uint64_t openings;

	pthread_once(&once, start_process);
	free_state(td_self); /* what a fork without handlers left of it */

	struct td_thread *thread = mmap(NULL, sizeof(*thread), PROT_READ | PROT_WRITE,
					MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	if (thread == MAP_FAILED)
		return td_explain_map(error, -ENOMEM);
	madvise(thread, sizeof(*thread), MADV_WIPEONFORK);

	struct td_record *record = thread->record = calloc(1, sizeof(*record));
	int status = record && has_exit_key && pthread_setspecific(exit_key, thread) == 0
			     ? fill_state(thread, options, for_regions, error)
			     : td_explain_map(error, -ENOMEM);

	if (status || !record) {
		free(record);
		free_state(thread);
		return status;
	}
	record->tid = gettid();
	record->arena = thread->tree.arena;
	prctl(PR_GET_NAME, record->name);
	td_registry_add(record);
	thread->origin = (struct td_origin){
		record->setup,
		(uint64_t)record->tid << 32 ^ __atomic_add_fetch(&openings, 1, __ATOMIC_RELAXED)};
	/* Half a step of rounding in each of two samples `resolution` apart is then under a point.
	 */
	thread->most_unrounded = (uint64_t)record->setup->settings.resolution * 7 / 4;
	thread->sampler = td_slow_sample;

	__atomic_signal_fence(__ATOMIC_SEQ_CST);
	td_self = thread;
	return 0;
}

static int open_thread(const struct topdown_options *options, bool for_regions,
		       struct topdown_error *error)
{
	int saved_errno = errno, cancellation;

	if (local.barred)
		return td_fail(error, -EAGAIN, TOPDOWN_CAUSE_OTHER, "",
			       "the thread is opening, exiting, or out of memory");
	local.barred = true;
	pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancellation);

	int status = make_state(options, for_regions, error);

	pthread_setcancelstate(cancellation, NULL);
	/* A region must not try again at every call. */
	local.barred = status && for_regions;
	errno = saved_errno;
	return status;
}

struct td_thread *td_thread_for_regions(void)
{
	struct topdown_error error;

	if (td_self->has_regions)
		return td_self;
	if (local.barred)
		return NULL;
	error = (struct topdown_error){0};
	if (!td_self->record && open_thread(NULL, true, &error))
		return NULL;
	td_self->has_regions = true;
	td_regions_start(td_self, local.path, local.excess);
	return td_self;
}

int topdown_status(struct topdown_error *error)
{
	struct topdown_error found = {0};

	if (!td_self->record && open_thread(NULL, true, &found))
		return td_give_error(error, &found);
	td_thread_for_regions();
	return td_give_error(error, &td_self->record->failure);
}

static int open_again(const struct td_thread *thread, const struct topdown_options *options,
		      struct topdown_error *error)
{
	struct td_settings settings;

	if (thread->record->failure.code) {
		*error = thread->record->failure;
		return error->code;
	}
	if (!options)
		return 0;
	if (td_settings_from(&settings, options, error) ||
	    memcmp(&settings, &thread->reader.setup->settings, sizeof(settings)) == 0)
		return error->code;
	return td_fail(error, -EBUSY, TOPDOWN_CAUSE_BAD_OPTION,
		       "give both the same options, with topdown_configure()",
		       "the thread is already open with other options");
}

int topdown_thread_open(const struct topdown_options *options, struct topdown_error *error)
{
	struct topdown_error found = {0};

	if ((td_self->record ? open_again(td_self, options, &found)
			     : open_thread(options, false, &found)) == 0)
		td_self->opens++;
	return td_give_error(error, &found);
}

void topdown_thread_close(void)
{
	struct td_thread *thread = td_self;
	int saved_errno = errno;

	if (thread->opens && --thread->opens == 0 && !thread->has_regions)
		close_thread(thread);
	errno = saved_errno;
}
