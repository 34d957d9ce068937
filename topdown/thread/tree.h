/* A thread's tree of regions, which grows in its arena. */
#ifndef TOPDOWN_THREAD_TREE_H
#define TOPDOWN_THREAD_TREE_H

#include "topdown/arena.h"
#include "topdown/thread/names.h"

enum {
	TD_FIRST_SLOTS = 16
};

struct td_tree {
	struct td_region **slots; /* by parent and name, with open addressing */
	uint64_t slot_mask;
	size_t count, writable;
	struct td_arena *arena;
};

/* With `fd`, the arena is shareable, and the caller closes the descriptor. 0 or a negative errno.
 */
int td_tree_open(struct td_tree *tree, const struct td_layout *layout, int *fd);

/* Leaves the arena to its readers. */
void td_tree_close(struct td_tree *tree);
void td_arena_free(struct td_arena *arena);

static inline struct td_region *td_root(struct td_arena *arena)
{
	return (struct td_region *)arena->regions;
}

static inline struct td_region *
td_tree_find(const struct td_tree *tree, const struct td_region *parent, const struct td_name *name)
{
	for (uint64_t slot = parent->hash + name->hash;; slot++) {
		struct td_region *region = tree->slots[slot & tree->slot_mask];

		if (__builtin_expect(!region || (region->parent == parent && region->name == name),
				     1))
			return region;
	}
}

/* Finds or adds. NULL past the limits. */
struct td_region *td_tree_child(struct td_tree *tree, struct td_region *parent,
				const struct td_name *name);

/* As much of `path` as can be added; `excess` grows by the rest. */
struct td_region *td_tree_descend(struct td_tree *tree, const struct td_path *path,
				  uint64_t *excess);

#endif
