#include "topdown/error.h"
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>

int td_fail(struct topdown_error *error, int code, enum topdown_cause cause, const char *fix,
	    const char *format, ...)
{
	va_list arguments;

	*error = (struct topdown_error){.size = sizeof(*error), .code = code, .cause = cause};
	va_start(arguments, format);
	vsnprintf(error->message, sizeof(error->message), format, arguments);
	va_end(arguments);
	snprintf(error->fix, sizeof(error->fix), "%s", fix);
	return code;
}

static int explain_refusal(struct topdown_error *error, int code, bool with_kernel,
			   bool by_processor)
{
	long level = td_read_number(2, "/proc/sys/kernel/perf_event_paranoid");
	int needed = by_processor ? 0 : with_kernel ? 1 : 2;
	char fix[sizeof(error->fix)];

	if (level <= needed)
		return td_fail(error, code, TOPDOWN_CAUSE_OTHER,
			       "run as the process's owner, or with CAP_PERFMON",
			       "not permitted to count this: it is another user's, or a security "
			       "module forbids it");
	/* Above 2 are Debian's and Ubuntu's own levels, which CAP_PERFMON does not lift. */
	snprintf(fix, sizeof(fix), "%ssudo sysctl kernel.perf_event_paranoid=%d%s",
		 level == 2 && needed == 1 ? "use the scope user, or run: " : "", needed,
		 level > 2 ? "" : " (or grant CAP_PERFMON)");
	return td_fail(error, code, TOPDOWN_CAUSE_PARANOID, fix,
		       "kernel.perf_event_paranoid is %ld, which forbids counting %s", level,
		       level > 2      ? "anything without privilege"
		       : by_processor ? "whole processors"
				      : "the kernel");
}

int td_explain_open(struct topdown_error *error, int code, bool with_kernel, bool by_processor)
{
	if ((code == -EPERM || code == -ENOSYS) && prctl(PR_GET_SECCOMP) > 0)
		return td_fail(error, code, TOPDOWN_CAUSE_SECCOMP,
			       "allow perf_event_open in the seccomp profile; with Docker, add "
			       "--cap-add PERFMON",
			       "a seccomp filter, as containers have, blocks perf_event_open");
	switch (-code) {
	case EACCES:
	case EPERM:
		return explain_refusal(error, code, with_kernel, by_processor);
	case EMFILE:
	case ENFILE:
		return td_fail(error, code, TOPDOWN_CAUSE_DESCRIPTORS,
			       code == -EMFILE ? "raise the limit with ulimit -n"
					       : "raise fs.file-max",
			       "out of file descriptors: each counter takes one");
	case ENOENT:
	case ENOSYS:
	case ENODEV:
	case EOPNOTSUPP:
		return td_fail(error, code, TOPDOWN_CAUSE_NO_PMU, "",
			       "the kernel has no PMU for these events: %s",
			       strerrordesc_np(-code));
	case EBUSY:
		return td_fail(error, code, TOPDOWN_CAUSE_COUNTERS_TAKEN, "stop the other profiler",
			       "another profiler holds the PMU exclusively");
	case ESRCH:
		return td_fail(error, code, TOPDOWN_CAUSE_OTHER, "", "the process has gone");
	default:
		return td_fail(error, code, TOPDOWN_CAUSE_OTHER, "", "cannot open the counters: %s",
			       strerrordesc_np(-code));
	}
}

int td_explain_map(struct topdown_error *error, int code)
{
	if (code == -EPERM)
		return td_fail(error, code, TOPDOWN_CAUSE_LOCKED_MEMORY,
			       "raise the limit with ulimit -l, or kernel.perf_event_mlock_kb",
			       "out of locked memory for the counters' pages");
	return td_fail(error, code, TOPDOWN_CAUSE_OTHER, "",
		       "cannot map memory for the counters: %s", strerrordesc_np(-code));
}

int td_explain_machine(struct topdown_error *error, const struct td_machine *machine)
{
	const struct td_cpuid *id = &machine->id;
	const char *lacking = machine->types[0].model.without_level1;

	if (!machine->core_types)
		return td_fail(error, -ENODEV, TOPDOWN_CAUSE_NO_PMU,
			       id->guest ? "use bare metal, or a virtual machine with a virtual PMU"
					 : "",
			       id->guest ? "this virtual machine has no PMU (performance counters)"
					 : "the kernel shows no PMU (performance counters)");
	if (lacking)
		return td_fail(error, -ENODEV, TOPDOWN_CAUSE_NO_LEVEL1, "",
			       "%s counts stalled cycles but not slots, so it cannot give level 1",
			       lacking);
	if (id->hybrid && machine->core_types == 1)
		return td_fail(error, -ENODEV, TOPDOWN_CAUSE_UNKNOWN_MODEL, "use a newer kernel",
			       "the kernel does not tell this processor's core types apart");
	return td_fail(
		error, -ENODEV, TOPDOWN_CAUSE_UNKNOWN_MODEL, "use a newer topdown or kernel",
		"unknown processor model (family 0x%x, model 0x%x, PMU %s), with no slots counter",
		id->family, id->model, machine->types[0].pmu);
}
