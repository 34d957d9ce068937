/* The TopDown tree. */
#ifndef ARCH_NODES_H
#define ARCH_NODES_H

#include <stdbool.h>

/* Level 1, then each category's two children in the same order. */
enum td_node {
	TD_RETIRING,
	TD_BAD_SPECULATION,
	TD_FRONTEND_BOUND,
	TD_BACKEND_BOUND,
	TD_SMT_CONTENTION,
	TD_LIGHT_OPERATIONS,
	TD_HEAVY_OPERATIONS,
	TD_BRANCH_MISPREDICTS,
	TD_MACHINE_CLEARS,
	TD_FETCH_LATENCY,
	TD_FETCH_BANDWIDTH,
	TD_MEMORY_BOUND,
	TD_CORE_BOUND,
	TD_NODES
};

enum {
	TD_PARENTS = TD_SMT_CONTENTION, /* the categories that every processor has */
	TD_LEVEL1_NODES = TD_LIGHT_OPERATIONS,
	TD_LEAVES = TD_NODES - TD_LEVEL1_NODES
};

static inline int td_first_child(int parent)
{
	return TD_LEVEL1_NODES + 2 * parent;
}

static inline int td_parent(int child)
{
	return (child - TD_LEVEL1_NODES) / 2;
}

static inline int td_sibling(int child)
{
	return TD_LEVEL1_NODES + ((child - TD_LEVEL1_NODES) ^ 1);
}

/* As in saved runs, such as "backend_bound". */
const char *td_node_name(int node);

#endif
