#include "topdown/thread/tree.h"
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

enum {

	FIRST_BYTES = 1 << 16
};

static struct td_region *no_slots[1];

/* A host's leak checker looks here, and not in the mapping that holds the thread's tree. */
static __thread void *volatile slots_in_use __attribute__((tls_model("initial-exec")));

static int shareable_memory(void)
{
	struct rlimit limit;

	/* Passing that limit would raise SIGXFSZ. */
	if (getrlimit(RLIMIT_FSIZE, &limit) || limit.rlim_cur < TD_ARENA_SIZE)
		return -1;

	int fd = memfd_create("topdown", MFD_CLOEXEC);

	if (fd >= 0 && ftruncate(fd, TD_ARENA_SIZE)) {
		close(fd);
		return -1;
	}
	return fd;
}

static struct td_region *append(struct td_tree *tree, const struct td_region *heading,
				const char *name)
{
	struct td_arena *arena = tree->arena;
	size_t fixed = sizeof(*heading) + arena->layout.group_count * sizeof(struct td_block);

	size_t size = fixed + (strlen(name) + 16) / 16 * 16;
	if (arena->used + size > tree->writable) {
		if (tree->writable == TD_ARENA_SIZE ||
		    mprotect(arena, 2 * tree->writable, PROT_READ | PROT_WRITE))
			return NULL;
		tree->writable *= 2;
	}

	struct td_region *region = (struct td_region *)((char *)arena + arena->used);

	memset(region, 0, size);
	*region = *heading;
	region->size = size;
	memcpy((char *)region + fixed, name, strlen(name) + 1);
	/* Pairs with the load by a snapshot. */
	__atomic_store_n(&arena->used, arena->used + size, __ATOMIC_RELEASE);
	return region;
}

int td_tree_open(struct td_tree *tree, const struct td_layout *layout, int *fd)
{
	int file = fd ? *fd = shareable_memory() : -1;
	struct td_arena *arena = mmap(
		NULL, TD_ARENA_SIZE, PROT_NONE,
		MAP_NORESERVE | (file < 0 ? MAP_PRIVATE | MAP_ANONYMOUS : MAP_SHARED), file, 0);

	if (arena == MAP_FAILED)
		return -ENOMEM;
	*tree = (struct td_tree){no_slots, 0, 0, FIRST_BYTES, arena};
	if (mprotect(arena, FIRST_BYTES, PROT_READ | PROT_WRITE)) {
		td_arena_free(arena);
		return -ENOMEM;
	}
	madvise(arena, TD_ARENA_SIZE, MADV_DONTFORK);
	*arena = (struct td_arena){
		.address = (uintptr_t)arena, .used = sizeof(*arena), .layout = *layout};
	append(tree, &(struct td_region){.reset_above = UINT64_MAX}, "");
	return 0;
}

void td_tree_close(struct td_tree *tree)
{
	if (tree->slots != no_slots)
		free(tree->slots);
}

void td_arena_free(struct td_arena *arena)
{
	munmap(arena, TD_ARENA_SIZE);
}

static void enter(struct td_tree *tree, struct td_region *region)
{
	uint64_t slot = region->parent->hash + region->name->hash;

	while (tree->slots[slot & tree->slot_mask])
		slot++;
	tree->slots[slot & tree->slot_mask] = region;
}

/* A sparse table keeps a look-up at about one probe. */
static bool make_room(struct td_tree *tree)
{
	struct td_tree larger = *tree;

	if (tree->count < tree->slot_mask / 8)
		return true;
	larger.slot_mask = (2 * tree->slot_mask + 1) | (TD_FIRST_SLOTS - 1);
	larger.slots = calloc(larger.slot_mask + 1, sizeof(void *));
	if (!larger.slots)
		return false;
	for (size_t slot = 0; slot <= tree->slot_mask; slot++)
		if (tree->slots[slot])
			enter(&larger, tree->slots[slot]);
	td_tree_close(tree);
	*tree = larger;
	slots_in_use = larger.slots;
	return true;
}

struct td_region *td_tree_child(struct td_tree *tree, struct td_region *parent,
				const struct td_name *name)
{
	struct td_region *region = td_tree_find(tree, parent, name);

	if (region || parent->depth == TD_MAX_DEPTH)
		return region;

	const struct td_path *path = td_path_of(parent->path, name);

	if (!path || !make_room(tree))
		return NULL;
	region = append(tree,
			&(struct td_region){parent, name, path,
					    path->serial * 0x9e3779b97f4a7c15 >> 32,
					    .depth = path->depth},
			name->text);
	if (region) {
		enter(tree, region);
		tree->count++;
	}
	return region;
}

struct td_region *td_tree_descend(struct td_tree *tree, const struct td_path *path,
				  uint64_t *excess)
{
	const struct td_name *names[TD_MAX_DEPTH];
	struct td_region *region = td_root(tree->arena);
	unsigned left = 0;

	for (; path && left < TD_MAX_DEPTH; path = path->parent)
		names[left++] = path->name;
	for (struct td_region *child;
	     left && (child = td_tree_child(tree, region, names[left - 1])); left--)
		region = child;
	*excess += left;
	return region;
}
