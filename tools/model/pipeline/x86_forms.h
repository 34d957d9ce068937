/* SPDX-License-Identifier: MIT */
/* The operation and the operands of each x86-64 opcode. */
#ifndef PIPELINE_X86_FORMS_H
#define PIPELINE_X86_FORMS_H

#include "block.h"

enum x86_map {
	MAP_ONE_BYTE,
	MAP_0F,
	MAP_0F38,
	MAP_0F3A,
	X86_MAPS
};

/* In the order of VEX's pp field. */
enum x86_prefix {
	PREFIX_NONE,
	PREFIX_66,
	PREFIX_F3,
	PREFIX_F2
};

/* REG and RM are the fields of the ModRM byte; VVVV is the extra register of a VEX prefix. */
enum x86_operands {
	REG_IN = 1 << 0,
	REG_OUT = 1 << 1,
	RM_IN = 1 << 2,
	RM_OUT = 1 << 3,
	REG_VECTOR = 1 << 4,
	RM_VECTOR = 1 << 5,
	VVVV_IN = 1 << 6,
	VVVV_OUT = 1 << 7,
	MERGES = 1 << 8, /* also reads VVVV, or without a VEX prefix its destination */
	FLAGS_IN = 1 << 9,
	FLAGS_OUT = 1 << 10,
	RAX_IN = 1 << 11,
	RAX_OUT = 1 << 12,
	RDX_IN = 1 << 13,
	RDX_OUT = 1 << 14,
	RCX_IN = 1 << 15,
	X87_STACK = 1 << 16,
	NO_MODRM = 1 << 17,
	RM_IN_OPCODE = 1 << 18,
	BYTE_IF_EVEN = 1 << 19, /* an even opcode has byte operands */
	ZERO_IDIOM = 1 << 20,	/* depends on nothing if both sources are one register */
	STACK = 1 << 21,
	STRING = 1 << 22,
	ADDRESS_ONLY = 1 << 23,
};

struct x86_form {
	uint8_t first, last; /* opcodes */
	uint8_t prefixes;    /* a bit for each x86_prefix that it takes; 0 for all */
	uint8_t extensions;  /* a bit for each value of the REG field that it takes; 0 for all */
	uint8_t operation;
	uint32_t operands;
	uint8_t branch;
};

/* Never NULL: the last form of each map takes every opcode. */
const struct x86_form *x86_find_form(enum x86_map map, uint8_t opcode, enum x86_prefix prefix,
				     unsigned int extension);

#endif
