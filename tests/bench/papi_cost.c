/* What PAPI's named region, or two reads, cost for five events. Usage: papi_cost region|samples */
#include "tests/programs/cost.h"
#include <papi.h>

#define EVENTS                                                                                     \
	"perf::INSTRUCTIONS,perf::CYCLES,perf::BRANCHES,perf::BRANCH-MISSES,perf::CACHE-MISSES"

static int set = PAPI_NULL;

static void region(long call)
{
	REQUIRE(PAPI_hl_region_begin("region") == PAPI_OK);
	chase();
	REQUIRE(PAPI_hl_region_end("region") == PAPI_OK);
}

static void samples(long call)
{
	long long values[5];

	PAPI_read(set, values);
	PAPI_read(set, values);
}

int main(int argc, char **argv)
{
	char events[] = EVENTS, *rest = events;

	move_to(0);
	if (argc > 1 && strcmp(argv[1], "region") == 0) {
		setenv("PAPI_EVENTS", EVENTS, 1);
		print_cost(region, 10);
	} else {
		REQUIRE(PAPI_library_init(PAPI_VER_CURRENT) == PAPI_VER_CURRENT &&
			PAPI_create_eventset(&set) == PAPI_OK);
		while (rest)
			REQUIRE(PAPI_add_named_event(set, strsep(&rest, ",")) == PAPI_OK);
		REQUIRE(PAPI_start(set) == PAPI_OK);
		print_cost(samples, 10);
	}
	/* PAPI would write its report into the current folder. */
	fflush(stdout);
	_Exit(0);
}
