/* SPDX-License-Identifier: MIT */
/* Branch prediction: TAGE over the path of taken branches, indirect targets, a return stack. */
#ifndef PIPELINE_PREDICTOR_H
#define PIPELINE_PREDICTOR_H

#include "block.h"
#include "core.h"

#define PREDICTOR_TABLES 6
#define PREDICTOR_TARGET_TABLES 4
#define PREDICTOR_TARGET_BITS 9
#define PREDICTOR_BASE_ENTRIES 16384
#define PREDICTOR_PATH 256
#define PREDICTOR_RETURNS 32

struct branch {
	enum branch_kind kind;
	uint64_t end;	 /* the address after it, which also identifies it */
	uint64_t target; /* where execution went on */
};

struct predictor {
	struct direction_entry {
		uint16_t tag;
		int8_t counter; /* taken if not negative */
		uint8_t useful;
	} * directions[PREDICTOR_TABLES];
	struct target_entry {
		uint32_t target;
		uint16_t tag;
		bool confident;
	} targets[PREDICTOR_TARGET_TABLES][1 << PREDICTOR_TARGET_BITS];
	int8_t base[PREDICTOR_BASE_ENTRIES];
	uint32_t index_bits;
	int8_t trust_new_entries;

	uint32_t path[PREDICTOR_PATH];
	uint32_t path_end;
	uint32_t lengths[PREDICTOR_TABLES];
	uint64_t
		histories[PREDICTOR_TABLES]; /* rolling hashes of the path's last lengths[] steps */
	uint64_t expiry[PREDICTOR_TABLES];   /* the weight of a step as it leaves each hash */

	uint64_t returns[PREDICTOR_RETURNS];
	uint32_t return_top;
};

void predictor_init(struct predictor *predictor, const struct model_core *core,
		    pipeline_allocator allocate);

/* Predicts @branch, learns from it, and returns whether the prediction was right. */
bool predictor_resolve(struct predictor *predictor, const struct branch *branch);

/* After a gap in the trace, returns to callers that were not seen count as predicted. */
void predictor_forget_calls(struct predictor *predictor);

#endif
