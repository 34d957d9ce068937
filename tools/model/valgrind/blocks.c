// SPDX-License-Identifier: GPL-2.0-or-later
/* Describes each translation to the model: the decoder gives operations, and the IR accesses. */
#include "tool.h"

#include "../pipeline/x86.h"

#define MAX_ACCESS_SIZE 32

/* By address. Each node has its block right after it. */
static VgHashTable *translations;

struct access {
	IRExpr *address;
	Int size;
	bool loads, stores;
};

static struct access access_of(const IRTypeEnv *types, const IRStmt *statement)
{
	switch (statement->tag) {
	case Ist_WrTmp: {
		const IRExpr *value = statement->Ist.WrTmp.data;

		if (value->tag != Iex_Load)
			break;
		return (struct access){value->Iex.Load.addr, sizeofIRType(value->Iex.Load.ty), true,
				       false};
	}
	case Ist_Store:
		return (struct access){statement->Ist.Store.addr,
				       sizeofIRType(typeOfIRExpr(types, statement->Ist.Store.data)),
				       false, true};
	case Ist_LoadG:
		return (struct access){statement->Ist.LoadG.details->addr, 4, true, false};
	case Ist_StoreG:
		return (struct access){statement->Ist.StoreG.details->addr, 4, false, true};
	case Ist_CAS: {
		const IRCAS *swap = statement->Ist.CAS.details;

		return (struct access){swap->addr, sizeofIRType(typeOfIRExpr(types, swap->dataLo)),
				       true, true};
	}
	case Ist_Dirty: {
		const IRDirty *call = statement->Ist.Dirty.details;

		if (call->mFx == Ifx_None)
			break;
		return (struct access){call->mAddr, call->mSize, call->mFx != Ifx_Write,
				       call->mFx != Ifx_Read};
	}
	default:
		break;
	}
	return (struct access){0};
}

/* An instruction keeps its first load and its first store, in one address if they share it. */
static void plan_access(struct block_plan *plan, struct instruction *instruction, Int at,
			struct access access)
{
	bool first = !instruction->address_count;

	if (instruction->stores || (!first && !access.stores))
		return;
	if (first || !eqIRAtom(access.address, plan->accesses[plan->access_count - 1].address)) {
		plan->accesses[plan->access_count++] = (struct planned_access){at, access.address};
		instruction->address_count++;
	}
	instruction->loads |= access.loads;
	instruction->stores = access.stores;
	instruction->access_size = min_u64(access.size, MAX_ACCESS_SIZE);
}

static struct block *new_block(Addr key, const struct block *header, const struct instruction *code)
{
	SizeT code_size = header->instruction_count * sizeof(*code);
	VgHashNode *node = allocate(sizeof(*node) + sizeof(*header) + code_size);
	struct block *block = (struct block *)(node + 1);

	if (!translations)
		translations = VG_(HT_construct)("topdown.translations");
	node->key = key;
	VG_(HT_add_node)(translations, node);

	*block = *header;
	VG_(memcpy)(block->instructions, code, code_size);
	block_finish(block);
	if (options.per_function)
		block->label = function_of(block->address);
	return block;
}

struct block *blocks_describe(Addr key, const IRSB *in, struct block_plan *plan)
{
	struct instruction code[BLOCK_MAX_INSTRUCTIONS], *current = NULL;
	struct block header = {0};
	bool uses_memory = false;
	Int at;

	plan->access_count = 0;
	plan->cut_at = 0;
	for (at = 0; at < in->stmts_used; at++) {
		const IRStmt *statement = in->stmts[at];

		if (statement->tag != Ist_IMark) {
			struct access access = access_of(in->tyenv, statement);

			/* VEX also uses the stack as scratch space, which the real code does not.
			 */
			if (access.address && uses_memory)
				plan_access(plan, current, at, access);
			continue;
		}

		Addr address = statement->Ist.IMark.addr;

		/* VEX goes on after loop and jrcxz, but a block of ours has one branch. */
		if (header.branch != BRANCH_NONE) {
			plan->cut_at = address;
			break;
		}
		if (!statement->Ist.IMark.len)
			continue;

		struct x86_decoded decoded =
			x86_decode((const uint8_t *)address, statement->Ist.IMark.len);

		if (!current)
			header.address = address;
		tl_assert(header.instruction_count < BLOCK_MAX_INSTRUCTIONS);
		current = &code[header.instruction_count++];
		*current = decoded.instruction;
		header.branch = decoded.branch;
		uses_memory = decoded.uses_memory;
		if (current->operation == OP_PREFETCH)
			plan_access(plan, current, at, (struct access){NULL, 1, true, false});
	}
	plan->statement_count = at;
	/* So that a region's stalls are not charged to whatever follows it. */
	if (current && in->jumpkind == Ijk_ClientReq && !plan->cut_at)
		current->operation = OP_DRAIN;
	return current ? new_block(key, &header, code) : NULL;
}

void blocks_discard(Addr key, VexGuestExtents extents)
{
	(void)extents;
	if (translations)
		VG_(free)(VG_(HT_remove)(translations, key));
}
