/* SPDX-License-Identifier: MIT */
#ifndef MODEL_COUNTS_H
#define MODEL_COUNTS_H

/* What the model counts, in the order in which its client request returns them. */
enum model_count {
	MODEL_LIGHT_OPERATIONS,
	MODEL_HEAVY_OPERATIONS,
	MODEL_BRANCH_MISPREDICTS,
	MODEL_MACHINE_CLEARS,
	MODEL_FETCH_LATENCY,
	MODEL_FETCH_BANDWIDTH,
	MODEL_MEMORY_BOUND,
	MODEL_CORE_BOUND,
	MODEL_CYCLES,
	MODEL_INSTRUCTIONS,
	MODEL_COUNTS
};

/* The counts before MODEL_CYCLES are slots: the level-2 leaves, two to each level-1 category. */
#define MODEL_LEAVES MODEL_CYCLES

#endif
