// SPDX-License-Identifier: MIT
#include <criterion/criterion.h>
#include <string.h>

#include "../../tools/model/pipeline/x86.h"

#define BYTES(literal) (const uint8_t *)(literal), sizeof(literal) - 1
#define BIT(name) (1ULL << (name))
#define GENERAL(number) BIT(REGISTER_GENERAL + (number))
#define VECTOR(number) BIT(REGISTER_VECTOR + (number))
#define FLAGS BIT(REGISTER_FLAGS)

static uint64_t set_of(const uint8_t *names, int count)
{
	uint64_t set = 0;

	for (int i = 0; i < count; i++)
		set |= BIT(names[i]);
	return set & ~BIT(REGISTER_NONE);
}

Test(model_x86, finds_operations_and_registers)
{
	const struct {
		const char *text;
		const uint8_t *bytes;
		size_t length;
		enum operation operation;
		uint64_t sources, targets;
	} cases[] = {
		{"add rax, r9", BYTES("\x4c\x01\xc8"), OP_ALU, GENERAL(0) | GENERAL(9),
		 GENERAL(0) | FLAGS},
		{"xor ecx, ecx", BYTES("\x31\xc9"), OP_NONE, 0, GENERAL(1) | FLAGS},
		{"mov al, bl", BYTES("\x88\xd8"), OP_MOVE, GENERAL(0) | GENERAL(3), GENERAL(0)},
		{"movzx eax, byte [rdi]", BYTES("\x0f\xb6\x07"), OP_MOVE, 0, GENERAL(0)},
		{"lea rax, [rbx+rcx*4]", BYTES("\x48\x8d\x04\x8b"), OP_SCALED_LEA,
		 GENERAL(1) | GENERAL(3), GENERAL(0)},
		{"div rsi", BYTES("\x48\xf7\xf6"), OP_DIVIDE64,
		 GENERAL(0) | GENERAL(2) | GENERAL(6), GENERAL(0) | GENERAL(2) | FLAGS},
		{"lock inc dword [rdi]", BYTES("\xf0\xff\x07"), OP_ATOMIC, 0, FLAGS},
		{"pop r12", BYTES("\x41\x5c"), OP_MOVE, 0, GENERAL(12)},
		{"addsd xmm0, xmm1", BYTES("\xf2\x0f\x58\xc1"), OP_FLOAT_ADD, VECTOR(0) | VECTOR(1),
		 VECTOR(0)},
		{"vmulps ymm0, ymm1, ymm2", BYTES("\xc5\xf4\x59\xc2"), OP_FLOAT_MULTIPLY,
		 VECTOR(1) | VECTOR(2), VECTOR(0)},
		{"vfmadd231ps ymm0, ymm1, ymm10", BYTES("\xc4\xc2\x75\xb8\xc2"),
		 OP_FUSED_MULTIPLY_ADD, VECTOR(0) | VECTOR(1) | VECTOR(10), VECTOR(0)},
		{"vpmovmskb eax, ymm1", BYTES("\xc5\xfd\xd7\xc1"), OP_TRANSFER, VECTOR(1),
		 GENERAL(0)},
	};

	for (size_t i = 0; i < sizeof(cases) / sizeof(cases[0]); i++) {
		struct instruction found = x86_decode(cases[i].bytes, cases[i].length).instruction;

		cr_expect_eq(found.operation, cases[i].operation, "%s", cases[i].text);
		cr_expect_eq(set_of(found.sources, INSTRUCTION_SOURCES), cases[i].sources, "%s",
			     cases[i].text);
		cr_expect_eq(set_of(found.targets, INSTRUCTION_TARGETS), cases[i].targets, "%s",
			     cases[i].text);
	}
}

Test(model_x86, finds_the_parts_of_an_address)
{
	/* call [r13 + r12*8 - 16] */
	struct x86_decoded decoded = x86_decode(BYTES("\x43\xff\x54\xe5\xf0"));

	cr_assert_eq(decoded.branch, BRANCH_INDIRECT_CALL);
	cr_assert_eq(decoded.instruction.base, REGISTER_GENERAL + 13);
	cr_assert_eq(decoded.instruction.index, REGISTER_GENERAL + 12);
	cr_assert_eq(decoded.scale_shift, 3);
	cr_assert_eq(decoded.displacement, -16);
}

Test(model_x86, recognises_avx512)
{
	cr_assert(x86_is_avx512(BYTES("\x62\xf1\x7d\x48\xef\xc0"))); /* vpxord zmm0 */
	cr_assert(x86_is_avx512(BYTES("\xc5\xf8\x92\xc8")));	     /* kmovw k1, eax */
	cr_assert_not(x86_is_avx512(BYTES("\xc5\xfd\xef\xc0")));     /* vpxor ymm0 */
	cr_assert_not(x86_is_avx512(BYTES("\x0f\x0b")));	     /* ud2 */
}

Test(model_x86, any_bytes_give_registers_that_exist)
{
	uint64_t state = 1;

	for (int i = 0; i < 200000; i++) {
		uint8_t bytes[8];

		state = state * 6364136223846793005ULL + 1;
		memcpy(bytes, &state, sizeof(bytes));

		struct instruction found = x86_decode(bytes + 2, 1 + i % 6).instruction;
		uint64_t used = set_of(found.sources, INSTRUCTION_SOURCES) |
				set_of(found.targets, INSTRUCTION_TARGETS) | BIT(found.base) |
				BIT(found.index);

		if (found.operation >= OPERATIONS || used >> REGISTERS)
			cr_assert_fail("bad instruction from state %lx", (unsigned long)state);
	}
}
