// SPDX-License-Identifier: MIT
#include "x86_forms.h"

#define IF_F3 (1 << PREFIX_F3)
#define IF_F2 (1 << PREFIX_F2)

#define LOAD_FORM (REG_OUT | RM_IN)
#define UPDATE_REG (REG_IN | REG_OUT | RM_IN | FLAGS_OUT)
#define UPDATE_RM (RM_IN | RM_OUT | FLAGS_OUT)
#define WIDE_RESULT (RAX_IN | RAX_OUT | RDX_OUT | FLAGS_OUT)
#define UNARY (REG_VECTOR | RM_VECTOR | LOAD_FORM)
#define BINARY (UNARY | MERGES)
#define VECTOR_STORE (REG_VECTOR | RM_VECTOR | REG_IN | RM_OUT)
#define VECTOR_TEST (REG_VECTOR | RM_VECTOR | REG_IN | RM_IN | FLAGS_OUT)
#define FROM_GENERAL (REG_VECTOR | LOAD_FORM)
#define TO_GENERAL (RM_VECTOR | LOAD_FORM)

/* The first form that matches counts, so exceptions stand before the ranges that cover them. */
/* clang-format off */
static const struct x86_form one_byte[] = {
	{0x88, 0x89, 0, 0, OP_MOVE, REG_IN | RM_OUT | BYTE_IF_EVEN, 0}, /* mov */
	{0x8a, 0x8b, 0, 0, OP_MOVE, LOAD_FORM | BYTE_IF_EVEN, 0}, /* mov */
	{0x8d, 0x8d, 0, 0, OP_ALU, REG_OUT | ADDRESS_ONLY, 0}, /* lea */
	{0x70, 0x7f, 0, 0, OP_BRANCH, NO_MODRM | FLAGS_IN, BRANCH_CONDITIONAL}, /* jcc */
	{0x80, 0x83, 0, 0x80, OP_COMPARE, RM_IN | FLAGS_OUT, 0}, /* cmp */
	{0x80, 0x83, 0, 0x0c, OP_SHIFT, UPDATE_RM | FLAGS_IN, 0}, /* adc, sbb */
	{0x80, 0x83, 0, 0, OP_ALU, UPDATE_RM, 0}, /* arithmetic with an immediate */
	{0x84, 0x85, 0, 0, OP_COMPARE, REG_IN | RM_IN | FLAGS_OUT, 0}, /* test */
	{0x50, 0x57, 0, 0, OP_MOVE, RM_IN_OPCODE | RM_IN | STACK, 0}, /* push */
	{0x58, 0x5f, 0, 0, OP_MOVE, RM_IN_OPCODE | RM_OUT | STACK, 0}, /* pop */
	{0xe8, 0xe8, 0, 0, OP_BRANCH, NO_MODRM | STACK, BRANCH_CALL}, /* call */
	{0xe9, 0xeb, 0, 0, OP_BRANCH, NO_MODRM, BRANCH_JUMP}, /* jmp */
	{0xc2, 0xc3, 0, 0, OP_BRANCH, NO_MODRM | STACK, BRANCH_RETURN}, /* ret */
	{0xb8, 0xbf, 0, 0, OP_ALU, RM_IN_OPCODE | RM_OUT, 0}, /* mov an immediate */
	{0xc6, 0xc7, 0, 0, OP_MOVE, RM_OUT | BYTE_IF_EVEN, 0}, /* mov an immediate */
	{0x38, 0x3b, 0, 0, OP_COMPARE, REG_IN | RM_IN | FLAGS_OUT, 0}, /* cmp */
	{0x3c, 0x3d, 0, 0, OP_COMPARE, NO_MODRM | RAX_IN | FLAGS_OUT, 0}, /* cmp */
	{0x00, 0x01, 0, 0, OP_ALU, UPDATE_RM | REG_IN, 0}, /* add */
	{0x02, 0x03, 0, 0, OP_ALU, UPDATE_REG, 0}, /* add */
	{0x08, 0x09, 0, 0, OP_ALU, UPDATE_RM | REG_IN, 0}, /* or */
	{0x0a, 0x0b, 0, 0, OP_ALU, UPDATE_REG, 0}, /* or */
	{0x10, 0x11, 0, 0, OP_SHIFT, UPDATE_RM | REG_IN | FLAGS_IN, 0}, /* adc */
	{0x12, 0x13, 0, 0, OP_SHIFT, UPDATE_REG | FLAGS_IN, 0}, /* adc */
	{0x18, 0x19, 0, 0, OP_SHIFT, UPDATE_RM | REG_IN | FLAGS_IN, 0}, /* sbb */
	{0x1a, 0x1b, 0, 0, OP_SHIFT, UPDATE_REG | FLAGS_IN, 0}, /* sbb */
	{0x20, 0x21, 0, 0, OP_ALU, UPDATE_RM | REG_IN, 0}, /* and */
	{0x22, 0x23, 0, 0, OP_ALU, UPDATE_REG, 0}, /* and */
	{0x28, 0x29, 0, 0, OP_ALU, UPDATE_RM | REG_IN | ZERO_IDIOM, 0}, /* sub */
	{0x2a, 0x2b, 0, 0, OP_ALU, UPDATE_REG | ZERO_IDIOM, 0}, /* sub */
	{0x30, 0x31, 0, 0, OP_ALU, UPDATE_RM | REG_IN | ZERO_IDIOM, 0}, /* xor */
	{0x32, 0x33, 0, 0, OP_ALU, UPDATE_REG | ZERO_IDIOM, 0}, /* xor */
	/* the same on the accumulator */
	{0x00, 0x35, 0, 0, OP_ALU, NO_MODRM | RAX_IN | RAX_OUT | FLAGS_OUT, 0},
	{0x63, 0x63, 0, 0, OP_ALU, LOAD_FORM, 0}, /* movsxd */
	{0x68, 0x68, 0, 0, OP_MOVE, NO_MODRM | STACK, 0}, /* push an immediate */
	{0x6a, 0x6a, 0, 0, OP_MOVE, NO_MODRM | STACK, 0}, /* push an immediate */
	{0x69, 0x6b, 0, 0, OP_MULTIPLY, LOAD_FORM | FLAGS_OUT, 0}, /* imul */
	{0x86, 0x87, 0, 0, OP_ALU, REG_IN | REG_OUT | RM_IN | RM_OUT, 0}, /* xchg */
	{0x8f, 0x8f, 0, 0, OP_MOVE, RM_OUT | STACK, 0}, /* pop */
	{0x90, 0x90, IF_F3, 0, OP_SERIALIZE, NO_MODRM, 0}, /* pause */
	{0x90, 0x90, 0, 0, OP_NONE, NO_MODRM, 0}, /* nop */
	{0x91, 0x97, 0, 0, OP_ALU, RM_IN_OPCODE | RM_IN | RM_OUT | RAX_IN | RAX_OUT, 0}, /* xchg */
	{0x98, 0x98, 0, 0, OP_ALU, NO_MODRM | RAX_IN | RAX_OUT, 0}, /* cdqe */
	{0x99, 0x99, 0, 0, OP_SHIFT, NO_MODRM | RAX_IN | RDX_OUT, 0}, /* cqo */
	/* pushf, popf */
	{0x9c, 0x9d, 0, 0, OP_MICROCODE, NO_MODRM | STACK | FLAGS_IN | FLAGS_OUT, 0},
	{0xa8, 0xa9, 0, 0, OP_COMPARE, NO_MODRM | RAX_IN | FLAGS_OUT, 0}, /* test */
	/* rep movs and the like */
	{0xa4, 0xaf, IF_F3 | IF_F2, 0, OP_STRING, NO_MODRM | STRING | RCX_IN, 0},
	{0xa4, 0xaf, 0, 0, OP_MICROCODE, NO_MODRM | STRING, 0}, /* movs and the like */
	{0xb0, 0xb7, 0, 0, OP_ALU, RM_IN_OPCODE | RM_IN | RM_OUT, 0}, /* mov a byte */
	{0xc0, 0xc1, 0, 0, OP_SHIFT, UPDATE_RM, 0}, /* shifts */
	{0xc9, 0xc9, 0, 0, OP_ALU, NO_MODRM | STACK, 0}, /* leave */
	{0xd0, 0xd1, 0, 0, OP_SHIFT, UPDATE_RM, 0}, /* shifts by 1 */
	{0xd2, 0xd3, 0, 0, OP_SHIFT, UPDATE_RM | RCX_IN, 0}, /* shifts by cl */
	{0xd8, 0xd8, 0, 0xc0, OP_FLOAT_DIVIDE, X87_STACK, 0}, /* fdiv */
	{0xdc, 0xdc, 0, 0xc0, OP_FLOAT_DIVIDE, X87_STACK, 0}, /* fdiv */
	{0xde, 0xde, 0, 0xc0, OP_FLOAT_DIVIDE, X87_STACK, 0}, /* fdivp */
	{0xd9, 0xd9, 0, 0, OP_VECTOR, X87_STACK, 0}, /* fld, fxch */
	{0xdd, 0xdd, 0, 0, OP_VECTOR, X87_STACK, 0}, /* fld, fstp */
	{0xd8, 0xdf, 0, 0, OP_CONVERT, X87_STACK, 0}, /* other x87 */
	{0xe0, 0xe3, 0, 0, OP_BRANCH, NO_MODRM | RCX_IN, BRANCH_CONDITIONAL}, /* loop, jrcxz */
	{0xf6, 0xf7, 0, 0x03, OP_COMPARE, RM_IN | FLAGS_OUT, 0}, /* test */
	{0xf6, 0xf7, 0, 0x0c, OP_ALU, UPDATE_RM, 0}, /* not, neg */
	{0xf6, 0xf7, 0, 0x30, OP_WIDE_MULTIPLY, RM_IN | WIDE_RESULT, 0}, /* mul, imul */
	{0xf6, 0xf7, 0, 0, OP_DIVIDE32, RM_IN | RDX_IN | WIDE_RESULT, 0}, /* div, idiv */
	{0xfe, 0xff, 0, 0x03, OP_ALU, UPDATE_RM, 0}, /* inc, dec */
	{0xff, 0xff, 0, 0x0c, OP_BRANCH, RM_IN | STACK, BRANCH_INDIRECT_CALL}, /* call */
	{0xff, 0xff, 0, 0x30, OP_BRANCH, RM_IN, BRANCH_INDIRECT_JUMP}, /* jmp */
	{0xff, 0xff, 0, 0, OP_MOVE, RM_IN | STACK, 0}, /* push */
	{0x00, 0xff, 0, 0, OP_ALU, NO_MODRM, 0}, /* any other */
};

static const struct x86_form after_0f[] = {
	{0x80, 0x8f, 0, 0, OP_BRANCH, NO_MODRM | FLAGS_IN, BRANCH_CONDITIONAL}, /* jcc */
	{0xb6, 0xb7, 0, 0, OP_ALU, LOAD_FORM, 0}, /* movzx */
	{0xbe, 0xbf, 0, 0, OP_ALU, LOAD_FORM, 0}, /* movsx */
	{0x40, 0x4f, 0, 0, OP_SHIFT, REG_IN | LOAD_FORM | FLAGS_IN, 0}, /* cmov */
	{0x90, 0x9f, 0, 0, OP_SHIFT, RM_IN | RM_OUT | FLAGS_IN, 0}, /* setcc */
	{0x18, 0x18, 0, 0, OP_PREFETCH, ADDRESS_ONLY, 0}, /* prefetch */
	{0x0d, 0x0d, 0, 0, OP_PREFETCH, ADDRESS_ONLY, 0}, /* prefetchw */
	{0x19, 0x1f, 0, 0, OP_NONE, ADDRESS_ONLY, 0}, /* nop, endbr64 */
	{0xaf, 0xaf, 0, 0, OP_MULTIPLY, UPDATE_REG, 0}, /* imul */
	{0x01, 0x0b, 0, 0, OP_SERIALIZE, NO_MODRM | RAX_OUT, 0}, /* syscall, rdtscp */
	{0x31, 0x31, 0, 0, OP_SERIALIZE, NO_MODRM | RAX_OUT | RDX_OUT, 0}, /* rdtsc */
	{0xa2, 0xa2, 0, 0, OP_SERIALIZE, NO_MODRM | RAX_OUT | RDX_OUT, 0}, /* cpuid */
	{0xa3, 0xa3, 0, 0, OP_SHIFT, REG_IN | RM_IN | FLAGS_OUT, 0}, /* bt */
	{0xa4, 0xad, 0, 0, OP_SHIFT, UPDATE_RM | REG_IN, 0}, /* shld, bts, shrd */
	{0xae, 0xae, 0, 0, OP_SERIALIZE, 0, 0}, /* fences, xsave */
	{0xb0, 0xb1, 0, 0, OP_ALU, UPDATE_RM | REG_IN | RAX_IN | RAX_OUT, 0}, /* cmpxchg */
	{0xb8, 0xb8, 0, 0, OP_BIT_COUNT, LOAD_FORM | FLAGS_OUT, 0}, /* popcnt */
	{0xba, 0xba, 0, 0x10, OP_SHIFT, RM_IN | FLAGS_OUT, 0}, /* bt */
	{0xb3, 0xbb, 0, 0, OP_SHIFT, UPDATE_RM, 0}, /* btr, bts, btc */
	{0xbc, 0xbd, IF_F3, 0, OP_BIT_COUNT, LOAD_FORM | FLAGS_OUT, 0}, /* tzcnt, lzcnt */
	{0xbc, 0xbd, 0, 0, OP_BIT_SCAN, UPDATE_REG, 0}, /* bsf, bsr */
	{0xc0, 0xc1, 0, 0, OP_ALU, UPDATE_RM | REG_IN | REG_OUT, 0}, /* xadd */
	{0xc3, 0xc3, 0, 0, OP_MOVE, REG_IN | RM_OUT, 0}, /* movnti */
	{0xc7, 0xc7, 0, 0, OP_MICROCODE, RM_OUT | FLAGS_OUT, 0}, /* cmpxchg16b, rdrand */
	{0xc8, 0xcf, 0, 0, OP_ALU, RM_IN_OPCODE | RM_IN | RM_OUT, 0}, /* bswap */
	{0x10, 0x10, 0, 0, OP_MOVE, UNARY, 0}, /* movups, movsd */
	{0x11, 0x11, 0, 0, OP_MOVE, VECTOR_STORE, 0}, /* movups, movsd */
	{0x13, 0x13, 0, 0, OP_MOVE, VECTOR_STORE, 0}, /* movlps */
	{0x17, 0x17, 0, 0, OP_MOVE, VECTOR_STORE, 0}, /* movhps */
	{0x12, 0x12, IF_F3 | IF_F2, 0, OP_SHUFFLE, UNARY, 0}, /* movddup */
	{0x12, 0x16, 0, 0, OP_SHUFFLE, BINARY, 0}, /* unpack, movhps */
	{0x28, 0x28, 0, 0, OP_MOVE, UNARY, 0}, /* movaps */
	{0x2a, 0x2a, 0, 0, OP_CONVERT, FROM_GENERAL | MERGES, 0}, /* cvtsi2sd */
	{0x29, 0x2b, 0, 0, OP_MOVE, VECTOR_STORE, 0}, /* movaps, movntps */
	{0x2c, 0x2d, 0, 0, OP_CONVERT, TO_GENERAL, 0}, /* cvtsd2si */
	{0x2e, 0x2f, 0, 0, OP_CONVERT, VECTOR_TEST, 0}, /* ucomisd */
	{0x50, 0x50, 0, 0, OP_TRANSFER, TO_GENERAL, 0}, /* movmskps */
	{0x51, 0x51, 0, 0, OP_FLOAT_DIVIDE, UNARY, 0}, /* sqrt */
	{0x52, 0x53, 0, 0, OP_FLOAT_MULTIPLY, UNARY, 0}, /* rsqrt, rcp */
	{0x57, 0x57, 0, 0, OP_VECTOR, BINARY | ZERO_IDIOM, 0}, /* xorps */
	{0x59, 0x59, 0, 0, OP_FLOAT_MULTIPLY, BINARY, 0}, /* mul */
	{0x5a, 0x5b, 0, 0, OP_CONVERT, UNARY, 0}, /* cvt */
	{0x5e, 0x5e, 0, 0, OP_FLOAT_DIVIDE, BINARY, 0}, /* div */
	{0x58, 0x5f, 0, 0, OP_FLOAT_ADD, BINARY, 0}, /* add, sub, min, max */
	{0x64, 0x66, 0, 0, OP_VECTOR, BINARY, 0}, /* pcmpgt */
	{0x60, 0x6d, 0, 0, OP_SHUFFLE, BINARY, 0}, /* unpack, pack */
	{0x6e, 0x6e, 0, 0, OP_TRANSFER, FROM_GENERAL, 0}, /* movd */
	{0x6f, 0x6f, 0, 0, OP_MOVE, UNARY, 0}, /* movdqa */
	{0x70, 0x70, 0, 0, OP_SHUFFLE, UNARY, 0}, /* pshufd */
	{0x71, 0x73, 0, 0, OP_SHUFFLE, RM_VECTOR | RM_IN | RM_OUT | VVVV_OUT, 0}, /* shifts */
	{0x77, 0x77, 0, 0, OP_NONE, NO_MODRM, 0}, /* vzeroupper */
	{0x7c, 0x7d, 0, 0, OP_CONVERT, BINARY, 0}, /* hadd */
	{0x7e, 0x7e, IF_F3, 0, OP_MOVE, UNARY, 0}, /* movq */
	{0x7e, 0x7e, 0, 0, OP_TRANSFER, REG_VECTOR | REG_IN | RM_OUT, 0}, /* movd */
	{0x7f, 0x7f, 0, 0, OP_MOVE, VECTOR_STORE, 0}, /* movdqa */
	{0xc2, 0xc2, 0, 0, OP_FLOAT_ADD, BINARY, 0}, /* cmpps */
	{0xc4, 0xc4, 0, 0, OP_TRANSFER, FROM_GENERAL | MERGES, 0}, /* pinsrw */
	{0xc5, 0xc5, 0, 0, OP_TRANSFER, TO_GENERAL, 0}, /* pextrw */
	{0xc6, 0xc6, 0, 0, OP_SHUFFLE, BINARY, 0}, /* shufps */
	{0xd5, 0xd5, 0, 0, OP_VECTOR_MULTIPLY, BINARY, 0}, /* pmullw */
	{0xd6, 0xd6, 0, 0, OP_MOVE, VECTOR_STORE, 0}, /* movq */
	{0xd7, 0xd7, 0, 0, OP_TRANSFER, TO_GENERAL, 0}, /* pmovmskb */
	{0xe4, 0xe5, 0, 0, OP_VECTOR_MULTIPLY, BINARY, 0}, /* pmulhw */
	{0xe6, 0xe6, 0, 0, OP_CONVERT, UNARY, 0}, /* cvtdq2pd */
	{0xe7, 0xe7, 0, 0, OP_MOVE, VECTOR_STORE, 0}, /* movntdq */
	{0xef, 0xef, 0, 0, OP_VECTOR, BINARY | ZERO_IDIOM, 0}, /* pxor */
	{0xf0, 0xf0, 0, 0, OP_MOVE, UNARY, 0}, /* lddqu */
	{0xf4, 0xf6, 0, 0, OP_VECTOR_MULTIPLY, BINARY, 0}, /* pmuludq, pmaddwd, psadbw */
	{0x00, 0xff, 0, 0, OP_VECTOR, BINARY, 0}, /* logic, add, compare */
};

static const struct x86_form after_0f38[] = {
	{0x00, 0x00, 0, 0, OP_SHUFFLE, BINARY, 0}, /* pshufb */
	{0x01, 0x07, 0, 0, OP_VECTOR_MULTIPLY, BINARY, 0}, /* phadd, pmaddubsw */
	{0x0b, 0x0b, 0, 0, OP_VECTOR_MULTIPLY, BINARY, 0}, /* pmulhrsw */
	{0x0c, 0x0d, 0, 0, OP_SHUFFLE, BINARY, 0}, /* vpermilps */
	{0x0e, 0x0f, 0, 0, OP_TRANSFER, VECTOR_TEST, 0}, /* vtestps */
	{0x16, 0x16, 0, 0, OP_TRANSFER, BINARY, 0}, /* vpermps */
	{0x17, 0x17, 0, 0, OP_TRANSFER, VECTOR_TEST, 0}, /* ptest */
	{0x18, 0x25, 0, 0, OP_SHUFFLE, UNARY, 0}, /* broadcast, pabs, pmovsx */
	{0x28, 0x28, 0, 0, OP_VECTOR_MULTIPLY, BINARY, 0}, /* pmuldq */
	{0x2e, 0x2f, 0, 0, OP_VECTOR, VECTOR_STORE | VVVV_IN, 0}, /* vmaskmov */
	{0x30, 0x35, 0, 0, OP_SHUFFLE, UNARY, 0}, /* pmovzx */
	{0x36, 0x36, 0, 0, OP_TRANSFER, BINARY, 0}, /* vpermd */
	{0x40, 0x40, 0, 0, OP_VECTOR_MULTIPLY, BINARY, 0}, /* pmulld */
	{0x58, 0x79, 0, 0, OP_SHUFFLE, UNARY, 0}, /* vpbroadcast */
	{0x8e, 0x8e, 0, 0, OP_VECTOR, VECTOR_STORE | VVVV_IN, 0}, /* vpmaskmov */
	{0x90, 0x93, 0, 0, OP_MICROCODE, BINARY, 0}, /* gather */
	{0x96, 0xbf, 0, 0, OP_FUSED_MULTIPLY_ADD, BINARY | REG_IN, 0}, /* fma */
	{0xdb, 0xdf, 0, 0, OP_FUSED_MULTIPLY_ADD, BINARY, 0}, /* aes */
	{0xf0, 0xf1, IF_F2, 0, OP_MULTIPLY, REG_IN | LOAD_FORM, 0}, /* crc32 */
	{0xf0, 0xf0, 0, 0, OP_ALU, LOAD_FORM, 0}, /* movbe */
	{0xf1, 0xf1, 0, 0, OP_ALU, REG_IN | RM_OUT, 0}, /* movbe */
	{0xf3, 0xf3, 0, 0, OP_ALU, RM_IN | VVVV_OUT | FLAGS_OUT, 0}, /* blsr, blsi */
	{0xf5, 0xf5, IF_F3 | IF_F2, 0, OP_MULTIPLY, LOAD_FORM | VVVV_IN, 0}, /* pext, pdep */
	{0xf2, 0xf5, 0, 0, OP_ALU, LOAD_FORM | VVVV_IN | FLAGS_OUT, 0}, /* andn, bzhi */
	{0xf6, 0xf6, IF_F2, 0, OP_WIDE_MULTIPLY, LOAD_FORM | RDX_IN | VVVV_OUT, 0}, /* mulx */
	{0xf6, 0xf6, 0, 0, OP_SHIFT, UPDATE_REG | FLAGS_IN, 0}, /* adcx, adox */
	{0xf7, 0xf7, 0, 0, OP_SHIFT, LOAD_FORM | VVVV_IN, 0}, /* shlx, bextr */
	{0x00, 0xff, 0, 0, OP_VECTOR, BINARY, 0}, /* min, max, blend */
};

static const struct x86_form after_0f3a[] = {
	{0x00, 0x01, 0, 0, OP_TRANSFER, UNARY, 0}, /* vpermq */
	{0x04, 0x05, 0, 0, OP_SHUFFLE, UNARY, 0}, /* vpermilps */
	{0x06, 0x06, 0, 0, OP_TRANSFER, BINARY, 0}, /* vperm2f128 */
	{0x08, 0x0b, 0, 0, OP_CONVERT, UNARY, 0}, /* round */
	{0x0f, 0x0f, 0, 0, OP_SHUFFLE, BINARY, 0}, /* palignr */
	{0x14, 0x17, 0, 0, OP_TRANSFER, REG_VECTOR | REG_IN | RM_OUT, 0}, /* pextr */
	{0x19, 0x1d, 0, 0, OP_TRANSFER, VECTOR_STORE, 0}, /* vextractf128, vcvtps2ph */
	{0x20, 0x20, 0, 0, OP_TRANSFER, FROM_GENERAL | MERGES, 0}, /* pinsrb */
	{0x22, 0x22, 0, 0, OP_TRANSFER, FROM_GENERAL | MERGES, 0}, /* pinsrd */
	{0x39, 0x39, 0, 0, OP_TRANSFER, VECTOR_STORE, 0}, /* vextracti128 */
	{0x40, 0x42, 0, 0, OP_MICROCODE, BINARY, 0}, /* dpps, mpsadbw */
	{0x44, 0x44, 0, 0, OP_CONVERT, BINARY, 0}, /* pclmulqdq */
	{0x46, 0x46, 0, 0, OP_TRANSFER, BINARY, 0}, /* vperm2i128 */
	{0x60, 0x63, 0, 0, OP_MICROCODE, VECTOR_TEST, 0}, /* pcmpistri */
	{0xf0, 0xf0, 0, 0, OP_SHIFT, LOAD_FORM, 0}, /* rorx */
	{0x00, 0xff, 0, 0, OP_VECTOR, BINARY, 0}, /* blend, insert */
};
/* clang-format on */

const struct x86_form *x86_find_form(enum x86_map map, uint8_t opcode, enum x86_prefix prefix,
				     unsigned int extension)
{
	static const struct x86_form *const maps[X86_MAPS] = {one_byte, after_0f, after_0f38,
							      after_0f3a};
	const struct x86_form *form = maps[map];

	while (opcode < form->first || opcode > form->last ||
	       (form->prefixes && !(form->prefixes >> prefix & 1)) ||
	       (form->extensions && !(form->extensions >> extension & 1)))
		form++;
	return form;
}
