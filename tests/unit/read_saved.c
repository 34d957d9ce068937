#include "tests/unit/read_fixture.h"

/* With ' for ". */
static char *read_quoted(struct table *table, const char *text)
{
	char *json = format_text("%s", text);

	for (char *quote = json; (quote = strchr(quote, '\''));)
		*quote = '"';

	char *complaint = read_saved(table, json, strlen(json));

	free(json);
	return complaint;
}

static struct table with_every_view(void)
{
	struct table table = {.source = SOURCE_MODEL,
			      .model_core = strdup("skylake"),
			      .memory_slots_low = 5,
			      .memory_slots_high = 9,
			      .scope = strdup("user"),
			      .has_sharing = true};
	struct work work = {{LEAF(TD_LIGHT_OPERATIONS) = 3e9, LEAF(TD_MEMORY_BOUND) = 1e9},
			    .coverage = 0.5};
	uint32_t outer = paths_intern(&table.regions, 0, "a \"b\"\n", NULL);

	vec_push(&table.command, strdup("./app"));
	vec_push(&table.model_parameters, {strdup("width"), 4});
	vec_push(&table.threads, {7, 8, strdup("worker")});
	vec_push(&table.intervals, {0, 0.25});
	vec_push(&table.places, strdup("cpu 3"));
	vec_push(&table.cache_lines,
		 {0xffffffff81000040, strdup("stats"), strdup("false"), 1, 2, 3, 4});
	vec_push(&table.cache_lines.at->accesses,
		 {8, 4, strdup("hits"), NULL, strdup("a.c:1"), 2, 5, 6, 7});
	table_note(&table, "A note.");
	for (int run = 0; run < 2; run++) {
		add_work(&table, (struct key){add_run(&table, 1 + run), 1, 1, 1}, work);
		work.core = "cpu_atom";
		add_work(
			&table,
			(struct key){run, .region = paths_intern(&table.regions, outer, "c", NULL)},
			work);
		add_work(&table,
			 (struct key){run,
				      .function = paths_intern(&table.functions, 0, "f", "app")},
			 work);
	}
	return table;
}

Test(read_saved, writes_again_what_it_read)
{
	struct table first = with_every_view(), second = {0};
	char *saved = rendered(render_json, &first);

	cr_assert_null(read_saved(&second, saved, strlen(saved)));
	cr_expect_str_eq(rendered(render_json, &second), saved);
}

Test(read_saved, refuses_a_file_cut_anywhere)
{
	struct table whole = with_every_view();
	char *saved = rendered(render_json, &whole);

	for (size_t size = 1; size < strlen(saved) - 1; size += 7) {
		struct table table = {0};
		char *complaint = read_saved(&table, saved, size);

		expect_within(complaint, "cut short");
		free(complaint);
	}
}

#define HEAD "{'format':1,'source':'hardware',"
#define SHARES(slots, retiring, backend)                                                           \
	"'slots':" #slots ",'coverage':1,'retiring':" #retiring                                    \
	",'bad_speculation':0,'frontend_bound':0,'backend_bound':" #backend
#define TOTAL HEAD "'total':{" SHARES(1e9, 0.5, 0.5) "}"
#define COUNTS(entries)                                                                            \
	TOTAL ",'counts':{'cores':[['cpu','icelake']],'groups':[{'core':0,'events':['slots']}],"   \
	      "'entries':[" entries "]}}"

Test(read_saved, names_the_place_and_the_cause)
{
	static const char *const cases[][2] = {
		{"{'a':1}", "not a saved run"},
		{"{'format':2}", "format is 2, and this release reads format 1"},
		{"{'format':1,'source':'guess'}", "source should be"},
		{"{'format':1,'format':1}", "line 1, column"},
		{HEAD "'command':[]}", "has no \"total\""},
		{HEAD "'total':{'slots':-4}}", "total.slots is -4"},
		{HEAD "'total':{'slots':'9'}}", "total.slots should be a number"},
		{HEAD "'total':{" SHARES(9, 50, 50) "}}", "total.retiring is 50"},
		{HEAD "'total':{" SHARES(9, 0.9, 0.9) "}}", "add up to 1.800"},
		{TOTAL ",'regions':[{'slots':1}]}", "regions[0].name is missing"},
		{TOTAL ",'regions':[{'name':'a','slots':1},{'path':['a','b'],'slots':5}]}",
		 "regions[0] has fewer slots than the regions inside it"},
		{COUNTS("[0,1,0,0,0,0,0,1,0]"), "counts.entries[0][1] is 1"},
		{COUNTS("[0,0,0,0,0,0,0,1,0,[0,1,0]]"), "counts.entries[0][9] should have a value"},
		{COUNTS("[0,0,0,0,0,0,0,1,0,[0,1,0,-1]]"), "counts.entries[0][9][3] is -1"},
		{COUNTS("[0,0,0,0,0,0,0,1,0,[0,1,0,77]]"), "add up to 77"},
	};

	for (size_t i = 0; i < LENGTH(cases); i++) {
		struct table table = {0};
		char *complaint = read_quoted(&table, cases[i][0]);

		expect_within(complaint, cases[i][1]);
		table_free(&table);
		free(complaint);
	}
}

Test(read_saved, reads_breakdowns_without_counts)
{
	struct table table = {0};

	cr_assert_null(read_quoted(
		&table,
		TOTAL ",'runs':[{" SHARES(9e8, 0.5, 0.5) "},{" SHARES(
			11e8, 0.5,
			0.5) "}],"
			     "'threads':[{'tid':1,'name':'a'," SHARES(
				     6e8, 0.25,
				     0.75) "},"
					   "{'tid':2,'name':'b'," SHARES(
						   4e8, 0.875,
						   0.125) "}],"
							  "'regions':[{'path':['a','b'],'calls':"
							  "3," SHARES(
								  2e8, 0,
								  1) "},"
								     "{'name':'a','calls':"
								     "1," SHARES(
									     8e8, 0.5,
									     0.5) "}],"
										  "'functions':[{'"
										  "name':'f'"
										  "," SHARES(
											  1e8, 1,
											  0) "}]"
											     "}"));

	struct result result = result_of(&table);
	const struct row *threads = result.views[VIEW_THREADS].at;
	const struct row *regions = result.views[VIEW_REGIONS].at;

	expect_near(result.total.slots, 1e9, 2);
	cr_expect(isnan(result.total.share[TD_MEMORY_BOUND]));
	cr_expect(isnan(result.total.rounding_error));
	expect_near(result.views[VIEW_RUNS].at[1].all.slots, 11e8, 2);
	cr_assert_eq(result.views[VIEW_THREADS].count, 2);
	expect_near(threads[0].all.share[TD_BACKEND_BOUND], 0.75, 1e-6);
	expect_near(threads[1].all.slots, 4e8, 2);
	expect_near(regions[0].all.share[TD_BACKEND_BOUND], 0.5, 1e-6);
	expect_near(regions[0].self.slots, 6e8, 2);
	expect_near(regions[1].calls, 3, 0);
	expect_near(result.views[VIEW_FUNCTIONS].at->all.slots, 1e8, 2);
}

Test(read_saved, keeps_what_was_not_measured_unknown)
{
	struct table table = {0};

	cr_assert_null(read_quoted(&table,
				   HEAD "'total':{'slots':1e9,'coverage':0.4,'retiring':0.3,"
					"'backend_bound':null}}"));

	struct td_breakdown total = result_of(&table).total;

	expect_near(total.slots, 1e9, 1);
	expect_near(total.coverage, 0.4, 1e-6);
	expect_near(total.share[TD_RETIRING], 0.3, 1e-6);
	cr_expect(isnan(total.share[TD_BACKEND_BOUND]));
}

static struct result merged(struct table *parts)
{
	struct table *sum = allocate(1, sizeof(*sum));

	merge_tables(sum, parts, (char *[]){"first", "second"}, 2);
	return result_of(sum);
}

Test(read_merge, adds_slots_and_not_shares)
{
	struct table parts[2] = {0};
	const struct work work[] = {{{LEAF(TD_LIGHT_OPERATIONS) = 1e9}},
				    {{LEAF(TD_MEMORY_BOUND) = 3e9}, .coverage = 0.25}};

	paths_intern(&parts[1].regions, 0, "unused", NULL);
	for (int i = 0; i < 2; i++) {
		add_work(&parts[i], (struct key){add_run(&parts[i], 2 + i)}, work[i]);
		add_work(&parts[i],
			 (struct key){.region = paths_intern(&parts[i].regions, 0, "solve", NULL)},
			 work[i]);
	}

	struct result result = merged(parts);

	expect_near(result.total.slots, 4e9, 1);
	expect_near(result.total.share[TD_BACKEND_BOUND], 0.75, 1e-9);
	expect_near(result.times.wall, 3, 0);
	expect_near(result.times.user, 5, 0);
	cr_assert_eq(result.views[VIEW_REGIONS].count, 1);
	expect_near(result.views[VIEW_REGIONS].at->all.share[TD_BACKEND_BOUND], 0.75, 1e-9);
	cr_expect_str_eq(result.views[VIEW_PLACES].at[1].name, "second");
}

Test(read_merge, adds_the_means_of_repeats)
{
	for (int repeats = 2; repeats <= 3; repeats++) {
		struct table parts[2] = {0};

		for (int i = 0; i < 2; i++)
			for (int run = 0; run < (i ? repeats : 2); run++)
				add_work(
					&parts[i], (struct key){add_run(&parts[i], 1)},
					(struct work){{LEAF(TD_LIGHT_OPERATIONS) = i ? 6e9 : 1e9}});

		struct result result = merged(parts);

		expect_near(result.total.slots, 7e9, 1e4);
		cr_expect_eq(result.table->runs.count, repeats == 2 ? 2 : 1);
	}
}
