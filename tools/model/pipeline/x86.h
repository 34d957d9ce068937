/* SPDX-License-Identifier: MIT */
/* Reduces an x86-64 instruction, up to AVX2, to an operation and the registers that it depends on.
 */
#ifndef PIPELINE_X86_H
#define PIPELINE_X86_H

#include "block.h"

#define X86_MAX_LENGTH 15

struct x86_decoded {
	struct instruction instruction; /* without its accesses, which the tracer finds */
	enum branch_kind branch;
	bool uses_memory;
	uint8_t scale_shift;
	int32_t displacement;
};

/* Reads no more than @length bytes. What it does not know becomes a simple operation. */
struct x86_decoded x86_decode(const uint8_t *bytes, size_t length);

/* Whether the instruction that starts with these @length bytes belongs to AVX-512. */
bool x86_is_avx512(const uint8_t *bytes, size_t length);

#endif
