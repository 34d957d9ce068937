// SPDX-License-Identifier: MIT
#include "predictor.h"

#include "cache.h"

#define HISTORY_MULTIPLIER 0x9e3779b97f4a7c15

void predictor_init(struct predictor *predictor, const struct model_core *core,
		    pipeline_allocator allocate)
{
	uint32_t length = core->history_length;

	predictor->index_bits = core->predictor_bits;
	for (int table = PREDICTOR_TABLES - 1; table >= 0; table--) {
		predictor->directions[table] =
			allocate(sizeof(struct direction_entry) << core->predictor_bits);
		predictor->lengths[table] = length;
		predictor->expiry[table] = 1;
		for (uint32_t i = 0; i < length; i++)
			predictor->expiry[table] *= HISTORY_MULTIPLIER;
		length = (length * 3 + 3) / 7;
	}
}

static void extend_path(struct predictor *predictor, const struct branch *branch)
{
	uint32_t step = (uint32_t)(branch->end * 0x2545f491 + branch->target);
	uint32_t end = predictor->path_end++;

#pragma GCC unroll 8
	for (int table = 0; table < PREDICTOR_TABLES; table++) {
		uint32_t oldest =
			predictor->path[(end - predictor->lengths[table]) % PREDICTOR_PATH];

		predictor->histories[table] = predictor->histories[table] * HISTORY_MULTIPLIER +
					      step - oldest * predictor->expiry[table];
	}
	predictor->path[end % PREDICTOR_PATH] = step;
}

/* The top bits index a table, and those from bit 32 make the tag. */
static inline uint64_t context(uint64_t history, uint64_t pc)
{
	return (history ^ pc) * 0xd6e8feb86659fd93;
}

static inline void train(int8_t *counter, bool up, int limit)
{
	*counter = (int8_t)(*counter + (up & (*counter < limit - 1)) - (!up & (*counter > -limit)));
}

static bool resolve_direction(struct predictor *predictor, uint64_t pc, bool taken)
{
	struct direction_entry *entries[PREDICTOR_TABLES];
	uint16_t tags[PREDICTOR_TABLES];
	int8_t *base = &predictor->base[(pc ^ pc >> 14) % PREDICTOR_BASE_ENTRIES];
	int longest = -1, second = -1;

#pragma GCC unroll 8
	for (int table = 0; table < PREDICTOR_TABLES; table++) {
		uint64_t hash = context(predictor->histories[table], pc);

		entries[table] =
			&predictor->directions[table][hash >> (64 - predictor->index_bits)];
		tags[table] = (uint16_t)(hash >> 32);
		if (entries[table]->tag == tags[table]) {
			second = longest;
			longest = table;
		}
	}

	/* A branch that was never taken is in no table, and so is predicted to fall through. */
	bool fallback = second >= 0 ? entries[second]->counter >= 0 : *base > 0;
	bool provided = fallback, predicted = fallback;

	if (longest >= 0) {
		struct direction_entry *entry = entries[longest];
		bool is_new = !entry->useful && (entry->counter == 0 || entry->counter == -1);

		provided = entry->counter >= 0;
		if (!is_new || predictor->trust_new_entries >= 0)
			predicted = provided;
		if (provided != fallback) {
			if (is_new)
				train(&predictor->trust_new_entries, provided == taken, 8);
			entry->useful = provided == taken;
		}
		train(&entry->counter, taken, 4);
	}
	if (second < 0)
		train(base, taken, 3);
	if (provided == taken || predicted == taken)
		return predicted == taken;

	for (int table = longest + 1; table < PREDICTOR_TABLES; table++) {
		if (!entries[table]->useful) {
			*entries[table] = (struct direction_entry){tags[table], taken ? 0 : -1, 0};
			break;
		}
		entries[table]->useful = 0;
	}
	return false;
}

/* The first table has a branch's last target; each further one tells longer paths apart. */
static bool resolve_target(struct predictor *predictor, uint64_t pc, uint32_t target)
{
	struct target_entry *entries[PREDICTOR_TARGET_TABLES];
	uint16_t tags[PREDICTOR_TARGET_TABLES];
	int longest = -1;

	for (int table = 0; table < PREDICTOR_TARGET_TABLES; table++) {
		uint64_t hash = context(table ? predictor->histories[table] : 0, pc);

		entries[table] = &predictor->targets[table][hash >> (64 - PREDICTOR_TARGET_BITS)];
		tags[table] = (uint16_t)(hash >> 32);
		if (entries[table]->tag == tags[table])
			longest = table;
	}
	if (longest >= 0) {
		struct target_entry *entry = entries[longest];
		bool right = entry->target == target;

		if (!entry->confident)
			entry->target = target;
		entry->confident = right;
		if (right)
			return true;
	}
	for (int table = longest + 1; table < PREDICTOR_TARGET_TABLES; table++) {
		if (!entries[table]->confident) {
			*entries[table] = (struct target_entry){target, tags[table], false};
			break;
		}
		entries[table]->confident = false;
	}
	return false;
}

bool predictor_resolve(struct predictor *predictor, const struct branch *branch)
{
	bool taken = branch->target != branch->end, right = true;

	if (branch->kind == BRANCH_CONDITIONAL) {
		right = resolve_direction(predictor, branch->end, taken);
	} else if (branch_is_indirect(branch->kind)) {
		right = resolve_target(predictor, branch->end, (uint32_t)branch->target);
	} else if (branch->kind == BRANCH_RETURN) {
		uint64_t expected = predictor->returns[predictor->return_top-- % PREDICTOR_RETURNS];

		right = !expected || expected == branch->target;
	}
	if (branch_is_call(branch->kind))
		predictor->returns[++predictor->return_top % PREDICTOR_RETURNS] = branch->end;
	if (taken)
		extend_path(predictor, branch);
	return right;
}

void predictor_forget_calls(struct predictor *predictor)
{
	for (int i = 0; i < PREDICTOR_RETURNS; i++)
		predictor->returns[i] = 0;
}
