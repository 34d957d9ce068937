/* The formulas against published counts, and what a breakdown makes of odd ones. */
#include "tools/base/vec.h"
#include "tools/table/verdict.h"
#include <criterion/criterion.h>
#include <jansson.h>
#include <math.h>

/* "cpu_core/INT_MISC.UOP_DROPPING/:u#2" as the tables spell it. */
static int event_printed_as(const struct td_uarch *uarch, const char *printed)
{
	char name[128], names[256];
	const char *start = strchr(printed, '/') ? strchr(printed, '/') + 1 : printed;

	snprintf(name, sizeof(name), " %.*s ", (int)strcspn(start, "/:#"), start);
	for (char *hex; (hex = strstr(name, "0x"));)
		memmove(hex, hex + 2, strlen(hex + 1));
	for (int event = 0; event < EV_EXTRA; event++) {
		snprintf(names, sizeof(names), " %s ", uarch->events[event].names ?: "");
		if (strcasestr(names, name))
			return event;
	}
	return -1;
}

static void check_row(json_t *row)
{
	const char *id = json_string_value(json_object_get(row, "id")),
		   *family = json_string_value(json_object_get(row, "family")), *key;
	const struct td_uarch *uarch =
		strcmp(family, "neoverse-n2") == 0 ? &td_neoverse_n2_r0p2 : td_uarch_named(family);
	struct td_counts counts = {0};
	struct td_shares shares;
	double precision = 0.5;
	json_t *value;

	for (int event = 0; event < TD_EVENTS; event++)
		counts.of[event] = NAN;
	json_object_foreach(json_object_get(row, "counts"), key, value) {
		int event = event_printed_as(uarch, key);

		cr_assert(event >= 0, "%s: unknown event %s", id, key);
		if (!(counts.planned & TD_BIT(event)))
			counts.of[event] = json_number_value(value);
		counts.planned |= TD_BIT(event);
	}
	td_uarch_apply(uarch, &counts, &shares);
	json_object_foreach(json_object_get(row, "published"), key, value)
		precision = fmod(json_number_value(value), 1) ? 0.05 : precision;
	/* These two divide each event by the cycles of its own group, of which we take the first.
	 */
	if (uarch == &td_zen5 || uarch == &td_neoverse_n2_r0p2)
		precision = 0.15;
	json_object_foreach(json_object_get(row, "published"), key, value)
		cr_expect(fabs(100 * shares.of[node_named(key)] - json_number_value(value)) <=
				  precision + 0.001,
			  "%s: %s is %f", id, key, 100 * shares.of[node_named(key)]);
}

Test(formulas, reproduce_published_shares)
{
	FILE *file = fopen("tests/data/published-counts.jsonl", "re");
	int rows = 0;

	cr_assert(file);
	for (json_t *row; (row = json_loadf(file, JSON_DISABLE_EOF_CHECK, NULL));
	     json_decref(row), rows++)
		check_row(row);
	fclose(file);
	cr_expect_eq(rows, 19);
}

Test(formulas, every_planned_event_has_a_code)
{
	for (const struct td_uarch *const *uarch = td_uarchs; *uarch; uarch++) {
		td_event_set planned = (*uarch)->level1 | (*uarch)->level2 | (*uarch)->corrections |
				       (*uarch)->with_smt;

		for_each_bit(event, planned & (*uarch == &td_leaf_slots ? 0 : ~0ull))
			cr_expect((*uarch)->events[event].config, "%s: %s", (*uarch)->name,
				  td_event_name(event));
	}
}
