#include "tests/unit/read_fixture.h"

void add_work(struct table *table, struct key key, struct work work)
{
	double count[TD_EVENTS] = {0}, coverage = work.coverage ?: 1, of[TD_NODES] = {0};
	uint64_t values[TD_EVENTS];
	struct td_reading reading = {
		.uarch = &td_sapphirerapids,
		.core = table_core(table, work.core ?: "cpu", &td_sapphirerapids),
		.events = EV(SLOTS) | EV(CYCLES) | td_sapphirerapids.level1 |
			  td_sapphirerapids.level2,
		.running = (uint64_t)(1e6 * coverage),
		.values = values,
	};

	for (int node = TD_LEVEL1_NODES; node < TD_NODES; node++) {
		of[node] = work.leaves[node - TD_LEVEL1_NODES];
		of[td_parent(node)] += of[node];
		count[EV_SLOTS] += of[node];
	}
	count[EV_CYCLES] = count[EV_SLOTS] / (work.slots_per_cycle ?: 6);
	count[EV_RETIRED] = of[TD_RETIRING];
	count[EV_FRONTEND] = of[TD_FRONTEND_BOUND];
	count[EV_BACKEND] = of[TD_BACKEND_BOUND];
	count[EV_HEAVY] = of[TD_HEAVY_OPERATIONS];
	count[EV_MISPREDICT_SLOTS] = of[TD_BRANCH_MISPREDICTS];
	count[EV_EMPTY_CYCLES] = of[TD_FETCH_LATENCY] / 6;
	count[EV_MEMORY_SLOTS] = of[TD_MEMORY_BOUND];
	for_each_bit(event, reading.events)
		values[td_event_position(reading.events, event)] = llround(count[event] * coverage);
	table->source = table->source ?: SOURCE_HARDWARE;
	table_add(table, key, !!key.region, &(struct td_span){&reading, 1, 1000000});
}

uint32_t add_run(struct table *table, double wall)
{
	vec_push(&table->runs, {wall, wall, 0});
	return table->runs.count - 1;
}

struct result result_of(const struct table *table)
{
	struct result result;

	result_derive(&result, table, MEAN_OF_RUNS, 2);
	return result;
}

char *rendered(renderer *render, const struct table *table)
{
	struct result result = result_of(table);
	char *text;
	size_t size;
	FILE *out = must(open_memstream(&text, &size));

	render(out, &result);
	fclose(out);
	result_free(&result);
	return text;
}
