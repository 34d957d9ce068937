/* A run under the pipeline model. */
#include "tools/model/model.h"
#include "arch/counter.h"
#include "tools/base/progress.h"
#include "tools/base/text.h"
#include "tools/measure/collector.h"
#include "tools/measure/sources.h"
#include <errno.h>
#include <ftw.h>
#include <libgen.h>
#include <math.h>
#include <unistd.h>

static char *report_folder;

/* Beside the command in the build tree, or where `make install` puts it. */
static char *find_tool(void)
{
	char *self = realpath("/proc/self/exe", NULL);
	const char *folder = self ? dirname(self) : ".";
	char *built = format_text("%s/model", folder),
	     *installed = format_text("%s/../libexec/topdown", folder);
	bool is_built = model_check(built) != -ELIBACC && access(built, F_OK) == 0;

	free(self);
	free(is_built ? installed : built);
	return is_built ? built : installed;
}

char *model_source_check(struct model_source *model, const struct options *options)
{
	const struct {
		bool given;
		const char *name;
	} unsupported[] = {
		{options->pid, "--pid"},
		{options->system_wide, "--system-wide"},
		{options->cgroup, "--cgroup"},
		{options->interval_ms, "--interval"},
		{options->delay_ms, "--delay"},
		{options->counting.events, "--event"},
		{options->counting.scope == TOPDOWN_SCOPE_ALL, "--scope all"},
		{options->counting.method, "--method"},
	};

	for (size_t i = 0; i < LENGTH(unsupported); i++)
		if (unsupported[i].given)
			return format_text("%s needs hardware counters: the model only runs a "
					   "command, from its start, in user mode",
					   unsupported[i].name);
	model->tool_folder = find_tool();
	switch (-model_check(model->tool_folder)) {
	case 0:
		return NULL;
	case ENOPKG:
		return format_text("the model needs Valgrind, which is not on PATH\nFix: sudo apt "
				   "install valgrind");
	case ELIBACC:
		return format_text("this topdown was built without the model\nFix: on x86-64, "
				   "install valgrind and build again");
	default:
		return format_text("the model cannot run from %s: the path has a space or a colon",
				   model->tool_folder);
	}
}

void model_source_open(struct model_source *model, const struct options *options)
{
	if (!options->uarch) {
		bool probed = model_core_for_host(&model->core);

		model->name = format_text("%s%s", model_core_nearest(),
					  probed ? " with this machine's memory" : "");
		return;
	}
	model->name = format_text("%s", options->uarch);
	if (model_core_find(options->uarch, &model->core))
		return;

	char *known = format_text("%s", model_core_name(0));

	for (size_t i = 1; model_core_name(i); i++) {
		char *longer = format_text("%s, %s", known, model_core_name(i));

		free(known);
		known = longer;
	}
	fail("the model has no core named %s\nIt has: %s", options->uarch, known);
}

static int remove_one(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
	return remove(path);
}

static void remove_report(void)
{
	if (report_folder)
		nftw(report_folder, remove_one, 4, FTW_DEPTH | FTW_PHYS);
	free(report_folder);
	report_folder = NULL;
}

static void add_counts(struct session *session, struct key key, const uint64_t *counts)
{
	uint64_t values[MODEL_COUNTS];
	struct td_reading reading = {&td_leaf_slots,
				     table_core(session->table, "model", &td_leaf_slots),
				     TD_MODEL_EVENTS,
				     1,
				     0,
				     values};

	td_order_model_counts(counts, values);
	key.run = session->run;
	table_add(session->table, key, 0, &(struct td_span){&reading, 1, 1});
}

static void add_threads(struct session *session, const struct model_report *report)
{
	struct table *table = session->table;
	double runs = session->run + 1, low = 0, high = 0;

	for (const struct model_thread *thread = report->threads;
	     thread < report->threads + report->thread_count; thread++) {
		if (session->options->per_thread)
			vec_push(&table->threads,
				 {thread->pid, thread->tid, text_copy(thread->name)});
		add_counts(session, (struct key){.thread = table->threads.count}, thread->counts);
		low += (double)thread->memory_bound_low;
		high += (double)thread->memory_bound_high;
	}
	table->memory_slots_low += (low - table->memory_slots_low) / runs;
	table->memory_slots_high += (high - table->memory_slots_high) / runs;
}

static void read_report(struct session *session, const char *program)
{
	struct model_report report;
	int status = model_report_read(&report, report_folder);

	if (status)
		fail("the model has no result for %s: %s", program,
		     status == -ENODATA ? "Valgrind could not run it, or it was killed at once"
					: strerror(-status));
	if (report.avx512)
		fail("%s uses AVX-512, which the model cannot run\nFix: build it without, such as "
		     "with -march=x86-64-v3",
		     program);
	if (report.unknown_instruction)
		fail("%s uses an instruction that Valgrind does not know, and was stopped there",
		     program);
	if (report.incomplete)
		table_note(
			session->table,
			"A process was killed outright or still runs, so its counts stop early.");
	add_threads(session, &report);
	model_report_free(&report);
}

static void describe(struct table *table, const struct model_source *model)
{
	const char *name;
	uint32_t value;

	if (table->model_core)
		return;
	table->model_core = format_text("%s", model->name);
	for (size_t i = 0; model_core_parameter(&model->core, i, &name, &value); i++)
		vec_push(&table->model_parameters, {format_text("%s", name), value});
}

void model_source_run(const struct model_source *model, struct session *session,
		      char *const *command, bool quiet, struct run *run)
{
	static bool registered;
	struct model_launch launch;

	if (!registered)
		registered = atexit(remove_report) == 0;
	report_folder = format_text("%s/topdown-XXXXXX",
				    *(getenv("TMPDIR") ?: "") == '/' ? getenv("TMPDIR") : "/tmp");
	if (!mkdtemp(report_folder))
		fail("cannot make the folder %s: %s", report_folder, strerror(errno));
	describe(session->table, model);
	collector_open(session);

	struct model_settings settings = {&model->core, model->tool_folder, report_folder,
					  session->options->per_function,
					  session->options->sharing};
	int status = model_launch_prepare(&launch, &settings, command, environ);

	if (status == -ENOENT || status == -EACCES)
		child_cannot_run(command[0], -status);
	if (status)
		fail("cannot start the model: %s", strerror(-status));
	child_fork(&session->child, session->loop, launch.argv, launch.envp, quiet);
	child_release(&session->child);
	for (double show_at = monotonic_seconds() + 1;
	     !(loop_wait(session->loop, show_at) && child_reap(&session->child, run));) {
		if (monotonic_seconds() < show_at)
			continue;
		progress_show("Modelling: %s instructions so far",
			      figure_count((double)model_progress(report_folder)).text);
		show_at += 0.5;
	}
	progress_clear();
	/* The times are the model's, and say nothing of the program. */
	run->user = run->system = NAN;
	model_launch_free(&launch);
	collector_close(session);
	read_report(session, command[0]);
	remove_report();
}
