#include "tools/options.h"
#include "tools/table/verdict.h"
#include <getopt.h>
#include <limits.h>

enum {
	MEASURE = 1 << ACTION_MEASURE,
	REPORT = 1 << ACTION_REPORT,
	COMPARE = 1 << ACTION_COMPARE,
	DOCTOR = 1 << ACTION_DOCTOR
};
enum {
	RUNS = MEASURE | COMPARE,
	DRAWS = MEASURE | REPORT,
	WRITES = DRAWS | COMPARE,
	ALWAYS = WRITES | DOCTOR
};

/* The formats come first, in their own order. */
enum id {
	LEVEL = FORMATS,
	PER_THREAD,
	PER_FUNCTION,
	SHARING,
	RANK,
	INTERVAL,
	SORT,
	FREQUENCY,
	SCOPE,
	DELAY,
	EVENT,
	REPEAT,
	WARMUP,
	SOURCE,
	METHOD,
	UARCH,
	PID,
	SYSTEM_WIDE,
	CGROUP,
	CPUS,
	BY,
	DURATION,
	COMMAND,
	MAX_GROWTH,
	VALIDATE,
	KERNEL,
	HELP,
	VERSION,
	IDS
};

static const struct spec {
	const char *name, *value;
	unsigned actions;
	const char *help;
} specs[IDS] = {
	[FORMAT_TEXT] = {"output", "FILE", ALWAYS, "write the table here; - is standard output"},
	[FORMAT_JSON] = {"json", "FILE", WRITES, "save the run, for report and compare"},
	[FORMAT_CSV] = {"csv", "FILE", WRITES, "every row of every view"},
	[FORMAT_MARKDOWN] = {"markdown", "FILE", WRITES, "a summary for pull requests"},
	[FORMAT_HTML] = {"html", "FILE", WRITES, "one self-contained page"},
	[FORMAT_PROMETHEUS] = {"prometheus", "FILE", DRAWS,
			       "slot counters, rewritten each interval"},
	[FORMAT_FOLDED] = {"folded", "FILE", DRAWS, "call stacks, for flame graph tools"},
	[FORMAT_PPROF] = {"pprof", "FILE", DRAWS, "call stacks, for pprof"},
	[LEVEL] = {"level", "1|2", ALWAYS,
		   "depth of the tree (default: 2 where it costs no accuracy)"},
	[PER_THREAD] = {"per-thread", NULL, RUNS, "a row for each thread"},
	[PER_FUNCTION] = {"per-function", NULL, RUNS, "a row for each function"},
	[SHARING] = {"sharing", NULL, MEASURE, "cache lines that threads contend for"},
	[RANK] = {"rank", "contention|hits", MEASURE,
		  "order cache lines by contended loads, or by all that hit"},
	[INTERVAL] = {"interval", "MS", MEASURE, "a row every MS milliseconds"},
	[SORT] = {"sort", "NODE", DRAWS, "order threads and functions by this node's slots"},
	[FREQUENCY] = {"frequency", "HZ", RUNS, "samples a second (default 1000)"},
	[SCOPE] = {"scope", "user|all", RUNS | DOCTOR,
		   "without or with the kernel (default: all if permitted)"},
	[DELAY] = {"delay", "MS", RUNS, "skip the program's start"},
	[EVENT] = {"event", "NAME,...", RUNS | DOCTOR,
		   "further counters: libpfm4 or sysfs names, or rHEX"},
	[REPEAT] = {"repeat", "N", RUNS, "measure N runs"},
	[WARMUP] = {"warmup", "N", RUNS, "run N times first, uncounted"},
	[SOURCE] = {"source", "auto|hardware|model", RUNS | DOCTOR, "where the counts come from"},
	[METHOD] = {"method", "auto|metrics|counters", RUNS | DOCTOR,
		    "PERF_METRICS or general counters"},
	[UARCH] = {"uarch", "NAME", ALWAYS, "the model's core, or a perf stat file's"},
	[PID] = {"pid", "PID", MEASURE, "measure a running process"},
	[SYSTEM_WIDE] = {"system-wide", NULL, MEASURE, "measure every processor"},
	[CGROUP] = {"cgroup", "PATH", MEASURE, "measure a cgroup, such as a container"},
	[CPUS] = {"cpus", "LIST", MEASURE, "only these processors, such as 0-3,8"},
	[BY] = {"by", "cpu|core|l3|numa|socket", MEASURE, "a row for each of these"},
	[DURATION] = {"duration", "SECONDS", MEASURE,
		      "stop measuring what already runs after this long"},
	[COMMAND] = {"command", "'COMMAND'", COMPARE,
		     "compare: a shell command to run; give two or more"},
	[MAX_GROWTH] = {"max-growth", "NODE=N%", COMPARE,
			"compare: exit 1 if NODE grew by over N% of all slots"},
	[VALIDATE] = {"validate", NULL, DOCTOR, "doctor: test the categories on known bottlenecks"},
	[KERNEL] = {"kernel", "NAME", DOCTOR, "doctor: just run one of the --validate kernels"},
	[HELP] = {"help", NULL, ALWAYS, "show this"},
	[VERSION] = {"version", NULL, ALWAYS, "show the version"},
};

static const char *const action_names[] = {"a measuring run", "report", "compare", "doctor"};

_Noreturn static void show_help(void)
{
	puts("topdown shows where a program's CPU pipeline slots go.\n\n"
	     "Usage:\n"
	     "  topdown [OPTIONS] -- COMMAND [ARG...]\n"
	     "  topdown [OPTIONS] --pid PID | --system-wide | --cgroup PATH\n"
	     "  topdown report [OPTIONS] FILE...       draw saved runs, or perf stat's output\n"
	     "  topdown compare [OPTIONS] BASE NEW...  what changed, and is it real\n"
	     "  topdown doctor [--validate]            what this machine can measure\n\n"
	     "Examples:\n"
	     "  topdown -- xz -6 -k big.tar\n"
	     "  topdown --per-thread --html run.html -- ./server\n"
	     "  topdown --repeat 10 --json base.json -- ./app\n"
	     "  topdown compare --max-growth backend_bound=5% base.json new.json\n"
	     "  topdown compare --command './app old' --command './app new'\n\n"
	     "Options:");
	for (const struct spec *spec = specs; spec < specs + IDS; spec++) {
		int width = printf("  --%s %s", spec->name, spec->value ?: "");

		printf("%*s%s\n", width < 24 ? 24 - width : 2, "", spec->help);
	}
	puts("\nIn a FILE's name, %p is the process, %h the host and %r the MPI or Slurm rank.");
	exit(0);
}

static long whole_number(enum id id, const char *text, long least, long most)
{
	char *end;
	long value = strtol(text, &end, 10);

	if (end == text || *end || value < least || value > most)
		fail("--%s takes a whole number from %ld to %ld, not '%s'", specs[id].name, least,
		     most, text);
	return value;
}

/* Its position among the choices that the option's help lists. */
static int choice(enum id id, const char *text)
{
	const char *at = specs[id].value;

	for (int position = 0; *at; position++) {
		size_t length = strcspn(at, "|");

		if (strlen(text) == length && strncmp(at, text, length) == 0)
			return position;
		at += length + (at[length] == '|');
	}
	fail("--%s takes %s, not '%s'", specs[id].name, specs[id].value, text);
}

static double seconds(const char *text)
{
	char *end;
	double value = strtod(text, &end);

	if (*end || !(value > 0 && value < 1e9))
		fail("--duration takes a number of seconds, such as 2.5, not '%s'", text);
	return value;
}

static void take(struct options *options, enum id id, char *value)
{
	struct topdown_options *counting = &options->counting;

	switch (id) {
	case LEVEL:
		counting->level = 1 + choice(id, value);
		break;
	case PER_THREAD:
		options->per_thread = true;
		break;
	case PER_FUNCTION:
		options->per_function = true;
		break;
	case SHARING:
		options->sharing = true;
		break;
	case RANK:
		options->sharing = true;
		options->rank_by_hits = choice(id, value);
		break;
	case INTERVAL:
		options->interval_ms = whole_number(id, value, 1, INT_MAX);
		break;
	case SORT:
		options->sort = node_named(value);
		if (options->sort < 0 && strcmp(value, "slots") != 0)
			fail("--sort takes slots or a node, such as backend_bound, not '%s'",
			     value);
		break;
	case FREQUENCY:
		options->frequency = whole_number(id, value, 1, 100000);
		break;
	case SCOPE:
		counting->scope = TOPDOWN_SCOPE_USER + choice(id, value);
		break;
	case DELAY:
		options->delay_ms = whole_number(id, value, 0, INT_MAX);
		break;
	case EVENT:
		counting->events =
			counting->events ? format_text("%s,%s", counting->events, value) : value;
		break;
	case REPEAT:
		options->repeat = whole_number(id, value, 1, 100000);
		break;
	case WARMUP:
		options->warmup = whole_number(id, value, 0, 100000);
		break;
	case SOURCE:
		options->source = choice(id, value);
		break;
	case METHOD:
		counting->method = choice(id, value);
		break;
	case UARCH:
		options->uarch = value;
		break;
	case PID:
		options->pid = whole_number(id, value, 1, INT_MAX);
		break;
	case SYSTEM_WIDE:
		options->system_wide = true;
		break;
	case CGROUP:
		options->cgroup = value;
		break;
	case CPUS:
		options->cpus = value;
		break;
	case BY:
		choice(id, options->by = value);
		break;
	case DURATION:
		options->duration = seconds(value);
		break;
	case COMMAND:
		vec_push(&options->commands, value);
		break;
	case MAX_GROWTH:
		vec_push(&options->max_growth, value);
		break;
	case VALIDATE:
		options->validate = true;
		break;
	case KERNEL:
		options->kernel = value;
		break;
	case HELP:
		show_help();
	default:
		puts("topdown " TOPDOWN_VERSION);
		exit(0);
	}
}

static void check_target(struct options *options)
{
	options->system_wide |= (options->cpus || options->by) && !options->cgroup &&
				!options->pid && !options->operand_count;

	bool by_processor = options->system_wide || options->cgroup;

	if (!!options->pid + options->system_wide + !!options->cgroup > 1)
		fail("give only one of --pid, --system-wide and --cgroup");
	if (!options->pid && !by_processor && !options->operand_count)
		fail("nothing to measure\nTry: topdown -- COMMAND, or topdown --help");
	if (options->pid && options->operand_count)
		fail("give --pid or a command, not both; --duration limits the time");
	if ((options->cpus || options->by) && !by_processor)
		fail("--cpus and --by go with --system-wide or --cgroup");
	if (by_processor && (options->per_thread || options->per_function || options->sharing))
		fail("--per-thread, --per-function and --sharing need a command or --pid");
	if (options->duration > 0 && options->operand_count)
		fail("--duration is for what already runs; for a command, use timeout(1)");
	if ((options->repeat > 1 || options->warmup) && !options->operand_count)
		fail("--repeat and --warmup need a command");
	if (options->repeat > 1 && (options->interval_ms || options->sharing))
		fail("--interval and --sharing describe one run, so they do not go with --repeat");
}

static void prepare_outputs(struct options *options, char *const *patterns)
{
	struct output *outputs = options->outputs;
	bool stdout_taken = false;

	for (int format = 0; format < FORMATS; format++) {
		if (!patterns[format])
			continue;
		output_prepare(&outputs[format], patterns[format]);
		stdout_taken |= outputs[format].stream == stdout;
		for (int other = 0; other < format; other++)
			if (patterns[other] &&
			    strcmp(outputs[other].path, outputs[format].path) == 0 &&
			    strcmp(patterns[format], "/dev/null") != 0)
				fail("--%s and --%s would both write %s", specs[other].name,
				     specs[format].name, outputs[format].path);
	}
	if (!patterns[FORMAT_TEXT] && (options->action == ACTION_MEASURE || !stdout_taken))
		output_use_stream(&outputs[FORMAT_TEXT],
				  options->action == ACTION_MEASURE ? stderr : stdout);
}

void options_parse(struct options *options, int argc, char **argv)
{
	struct option known[IDS + 1] = {0};
	char *patterns[FORMATS] = {0};

	*options = (struct options){.counting = TOPDOWN_INIT(topdown_options), .sort = -1};
	for (enum action action = ACTION_REPORT; argc > 1 && action <= ACTION_DOCTOR; action++)
		if (strcmp(argv[1], action_names[action]) == 0)
			options->action = action;
	if (options->action != ACTION_MEASURE)
		argc--, argv++;
	if (options->action == ACTION_REPORT || options->action == ACTION_COMPARE)
		fail_with_status(EXIT_BAD_INPUT);
	for (int id = 0; id < IDS; id++)
		known[id] = (struct option){specs[id].name,
					    specs[id].value ? required_argument : no_argument, NULL,
					    CHAR_MAX + 1 + id};

	/* A command's own options are not ours. */
	for (int found;
	     (found = getopt_long(argc, argv, options->action == ACTION_MEASURE ? "+:h" : ":h",
				  known, NULL)) != -1;) {
		int id = found == 'h' ? HELP : found - CHAR_MAX - 1;

		if (found == ':')
			fail("%s needs a value", argv[optind - 1]);
		if (found == '?' && optopt > 0 && optopt <= CHAR_MAX)
			fail("unknown option -%c; see topdown --help", optopt);
		if (found == '?')
			fail("unknown option %s; see topdown --help", argv[optind - 1]);
		if (!(specs[id].actions >> options->action & 1))
			fail("--%s is not for %s", specs[id].name, action_names[options->action]);
		if (id < FORMATS)
			patterns[id] = optarg;
		else
			take(options, id, optarg);
	}
	options->operands = argv + optind;
	options->operand_count = argc - optind;
	if (options->action == ACTION_MEASURE) {
		options->per_function |= patterns[FORMAT_FOLDED] || patterns[FORMAT_PPROF];
		check_target(options);
	}
	prepare_outputs(options, patterns);
}
