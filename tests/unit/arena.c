/* The command reads memory that the program can write. */
#include "tools/measure/regions.h"
#include "topdown/thread/tree.h"
#include <criterion/criterion.h>

Test(arena, any_scribble_is_read_or_refused)
{
	struct td_layout layout = {1, .groups = {{"cpu", "icelake", 0, EV(SLOTS) | EV(RETIRED)}}};
	struct td_tree tree;
	unsigned seed = 3, refused = 0;

	cr_assert(td_tree_open(&tree, &layout, NULL) == 0);
	td_tree_child(&tree, td_tree_child(&tree, td_root(tree.arena), td_name_of("outer")),
		      td_name_of("inner"));
	for (int trial = 0; trial < 20000; trial++) {
		size_t size = tree.arena->used - (trial % 50 == 1 ? rand_r(&seed) % 400 : 0);
		unsigned char *copy = memcpy(allocate(1, size), tree.arena, size);
		struct region_source source = {0};
		struct table table = {0};

		for (int i = 0; i < trial % 8; i++)
			copy[rand_r(&seed) % size] = rand_r(&seed);
		cr_assert(regions_accept_layout(&table, &layout, &source));

		bool sound = regions_read(&table, 0, (struct td_arena *)copy, size, &source);

		cr_assert(trial % 8 || trial % 50 == 1 || (sound && table.regions.list.count == 2));
		cr_assert(sound || !table.entries);
		refused += !sound;
		table_free(&table);
		free(copy);
	}
	cr_expect(refused > 1000);
	td_tree_close(&tree);
	td_arena_free(tree.arena);
}
