// SPDX-License-Identifier: MIT
#include "block.h"

void block_finish(struct block *block)
{
	struct instruction *code = block->instructions;
	unsigned int count = block->instruction_count;

	block->size = 0;
	block->address_count = 0;
	for (unsigned int i = 0; i < count; i++) {
		block->size += code[i].length;
		block->address_count += code[i].address_count;
	}

	block->samples = 0;
	block->fetched = false;
	block->mean = (struct cost){0};
	/* A repeated string instruction is traced as a loop of its own, once for each element. */
	if (count == 1 && code[0].operation == OP_STRING) {
		code[0].operation = OP_STRING_STEP;
		block->mean.parts[COST_UNSAMPLED] = 0.25F;
		return;
	}

	bool fused = block->branch == BRANCH_CONDITIONAL && count > 1 &&
		     code[count - 2].operation == OP_COMPARE;

	if (fused)
		code[count - 2].operation = OP_FUSED_COMPARE;
	block->mean.parts[MODEL_LIGHT_OPERATIONS] = (float)(count - fused);
	block->mean.parts[COST_INSTRUCTIONS] = (float)count;
	block->mean.parts[COST_UNSAMPLED] = (float)count;
}
