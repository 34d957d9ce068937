/* SPDX-License-Identifier: MIT */
/* Execution: when an instruction's operands are ready, and when it is done. */
#ifndef PIPELINE_BACKEND_H
#define PIPELINE_BACKEND_H

#include "frontend.h"
#include "window.h"

#define BACKEND_STORES 1024
#define BACKEND_ALIASING_LOADS 4096

struct timing {
	uint16_t ports;
	uint8_t latency;
	uint8_t uops;
	uint8_t interval; /* cycles before its unit takes another; 0 if it is pipelined */
};

struct backend {
	const struct model_core *core;
	struct memory *memory;
	struct timing timings[OPERATIONS];
	uint64_t ready[REGISTERS];
	uint64_t unit_free[OPERATIONS];
	uint64_t store_addresses_ready; /* of all stores so far */
	uint64_t last_done;		/* of the latest instruction */

	/* The latest store to each 8-byte word, for forwarding. */
	struct recent_store {
		uint64_t address;
		uint64_t address_ready;
		uint64_t data_ready;
		uint32_t number;
		uint8_t size;
		uint8_t base; /* REGISTER_NONE unless its address is one that renaming follows */
	} stores[BACKEND_STORES];
	bool waits_for_stores[BACKEND_ALIASING_LOADS];
	struct window window;
};

void backend_init(struct backend *backend, const struct model_core *core, struct memory *memory);

/* Dispatches and executes @block, whose accesses are to @addresses. */
void backend_run(struct backend *backend, const struct block *block, const uint64_t *addresses,
		 struct delivery delivery);

#endif
