// SPDX-License-Identifier: MIT
#include "x86.h"

#include "x86_forms.h"

enum {
	RAX = REGISTER_GENERAL,
	RCX,
	RDX,
	RDI = REGISTER_GENERAL + 7
};
enum {
	REX_B = 1,
	REX_X = 2,
	REX_R = 4,
	REX_W = 8
};

#define EVEX_PREFIX 0x62

struct encoding {
	const uint8_t *next, *end;
	enum x86_map map;
	enum x86_prefix prefix;
	uint8_t opcode, rex, vvvv, reg, rm;
	bool vex, wide, locked, word_sized, has_address;
};

static uint8_t peek(const struct encoding *encoding)
{
	return encoding->next < encoding->end ? *encoding->next : 0;
}

static uint8_t take(struct encoding *encoding)
{
	return encoding->next < encoding->end ? *encoding->next++ : 0;
}

/* Returns the first byte that is not a legacy or REX prefix. */
static uint8_t take_prefixes(struct encoding *encoding)
{
	for (;;) {
		uint8_t byte = take(encoding);

		if (byte == 0x66) {
			encoding->word_sized = true;
			encoding->prefix = encoding->prefix ? encoding->prefix : PREFIX_66;
		} else if (byte == 0xf2 || byte == 0xf3) {
			encoding->prefix = byte == 0xf2 ? PREFIX_F2 : PREFIX_F3;
		} else if (byte == 0xf0) {
			encoding->locked = true;
		} else if ((byte & 0xf0) == 0x40) {
			encoding->rex = byte;
		} else if ((byte & 0xe7) != 0x26 && (byte & 0xfc) != 0x64) {
			return byte; /* and no segment or address size either */
		}
	}
}

static void take_vex(struct encoding *encoding, bool three_bytes)
{
	uint8_t byte = take(encoding);

	encoding->vex = true;
	encoding->rex = (byte ^ 0xff) >> 5 & (three_bytes ? REX_R | REX_X | REX_B : REX_R);
	encoding->map = three_bytes ? byte % X86_MAPS : MAP_0F;
	if (three_bytes)
		byte = take(encoding);
	encoding->vvvv = (byte ^ 0xff) >> 3 & 0xf;
	encoding->wide = byte & 4;
	encoding->prefix = byte & 3;
}

static void take_opcode(struct encoding *encoding)
{
	uint8_t byte = take_prefixes(encoding);

	if (byte == 0xc4 || byte == 0xc5) {
		take_vex(encoding, byte == 0xc4);
		byte = take(encoding);
	} else if (byte == 0x0f) {
		encoding->map = MAP_0F;
		byte = take(encoding);
		if (byte == 0x38 || byte == 0x3a) {
			encoding->map = byte == 0x38 ? MAP_0F38 : MAP_0F3A;
			byte = take(encoding);
		}
	}
	encoding->opcode = byte;
}

static uint8_t extend(const struct encoding *encoding, unsigned int field, uint8_t rex_bit)
{
	return (field & 7) | (encoding->rex & rex_bit ? 8 : 0);
}

static void take_modrm(struct encoding *encoding, struct x86_decoded *decoded)
{
	uint8_t modrm = take(encoding), mod = modrm >> 6, base = modrm & 7;
	uint32_t displacement = 0;

	encoding->reg = extend(encoding, modrm >> 3, REX_R);
	encoding->rm = extend(encoding, modrm, REX_B);
	if (mod == 3)
		return;

	encoding->has_address = true;
	if (base == 4) {
		uint8_t sib = take(encoding);
		uint8_t index = REGISTER_GENERAL + extend(encoding, sib >> 3, REX_X);

		decoded->instruction.index =
			index == REGISTER_STACK_POINTER ? REGISTER_NONE : index;
		decoded->scale_shift = sib >> 6;
		base = sib & 7;
	}

	bool absolute = mod == 0 && base == 5;

	if (!absolute)
		decoded->instruction.base = REGISTER_GENERAL + extend(encoding, base, REX_B);
	if (mod == 1)
		displacement = (take(encoding) ^ 0x80U) - 0x80;
	for (int shift = 0; (mod == 2 || absolute) && shift < 32; shift += 8)
		displacement |= (uint32_t)take(encoding) << shift;
	decoded->displacement = (int32_t)displacement;
}

static void append(uint8_t *list, int capacity, uint8_t name)
{
	for (int i = 0; i < capacity; i++) {
		if (list[i] == REGISTER_NONE || list[i] == name) {
			list[i] = name;
			return;
		}
	}
}

static void reads(struct instruction *instruction, uint8_t name)
{
	append(instruction->sources, INSTRUCTION_SOURCES, name);
}

static void writes(struct instruction *instruction, uint8_t name)
{
	append(instruction->targets, INSTRUCTION_TARGETS, name);
}

static void add_registers(struct instruction *instruction, const struct encoding *encoding,
			  uint32_t operands)
{
	bool vector = operands & (REG_VECTOR | RM_VECTOR);
	uint8_t reg = (operands & REG_VECTOR ? REGISTER_VECTOR : REGISTER_GENERAL) + encoding->reg;
	uint8_t rm = (operands & RM_VECTOR ? REGISTER_VECTOR : REGISTER_GENERAL) + encoding->rm;
	uint8_t vvvv = (vector ? REGISTER_VECTOR : REGISTER_GENERAL) + encoding->vvvv;

	if (encoding->has_address)
		rm = REGISTER_NONE;
	if (!encoding->vex)
		vvvv = REGISTER_NONE;
	else if (operands & VVVV_OUT)
		operands &= ~RM_OUT;

	/* Writing a byte or a word keeps the rest of the register. */
	bool partial = !vector && (encoding->word_sized ||
				   ((operands & BYTE_IF_EVEN) && !(encoding->opcode & 1)));
	uint8_t merged = encoding->vex ? vvvv : reg;
	const struct {
		uint32_t in, out;
		uint8_t name;
	} uses[] = {
		{REG_IN | (partial ? REG_OUT : 0), REG_OUT, reg},
		{RM_IN | (partial ? RM_OUT : 0), RM_OUT, rm},
		{VVVV_IN, VVVV_OUT, vvvv},
		{MERGES, 0, merged},
		{RAX_IN, RAX_OUT, RAX},
		{RDX_IN, RDX_OUT, RDX},
		{RCX_IN, 0, RCX},
		{X87_STACK, X87_STACK, REGISTER_X87},
		{FLAGS_IN, FLAGS_OUT, REGISTER_FLAGS},
	};
	bool zeroes = (operands & ZERO_IDIOM) && rm == merged;

	if (zeroes)
		instruction->operation = OP_NONE;
	for (size_t i = 0; i < sizeof(uses) / sizeof(uses[0]); i++) {
		if ((operands & uses[i].in) && !zeroes)
			reads(instruction, uses[i].name);
		if (operands & uses[i].out)
			writes(instruction, uses[i].name);
	}
}

/* What the opcode alone does not tell. */
static enum operation refine(const struct x86_decoded *decoded, const struct encoding *encoding,
			     const struct x86_form *form)
{
	const struct instruction *instruction = &decoded->instruction;
	uint32_t operands = form->operands;
	bool exchanges = encoding->map == MAP_ONE_BYTE && (encoding->opcode & 0xfe) == 0x86;
	bool only_moves = !(operands & (REG_IN | MERGES | FLAGS_OUT)) && (operands & REG_OUT);

	if (encoding->locked || (exchanges && encoding->has_address))
		return OP_ATOMIC;
	if (form->operation == OP_DIVIDE32 && (encoding->rex & REX_W))
		return OP_DIVIDE64;
	if (form->operation == OP_ALU && (operands & ADDRESS_ONLY))
		return decoded->scale_shift || (instruction->base && instruction->index &&
						decoded->displacement)
			       ? OP_SCALED_LEA
			       : OP_ALU;
	/* The load unit extends and broadcasts by itself. */
	if (encoding->has_address && only_moves &&
	    (form->operation == OP_ALU || form->operation == OP_SHUFFLE ||
	     form->operation == OP_TRANSFER))
		return OP_MOVE;
	return form->operation;
}

struct x86_decoded x86_decode(const uint8_t *bytes, size_t length)
{
	struct encoding encoding = {.next = bytes, .end = bytes + length};
	struct x86_decoded decoded = {0};
	struct instruction *instruction = &decoded.instruction;

	take_opcode(&encoding);

	const struct x86_form *form = x86_find_form(encoding.map, encoding.opcode, encoding.prefix,
						    peek(&encoding) >> 3 & 7);
	uint32_t operands = form->operands;

	if (operands & RM_IN_OPCODE)
		encoding.rm = extend(&encoding, encoding.opcode, REX_B);
	else if (!(operands & NO_MODRM))
		take_modrm(&encoding, &decoded);

	decoded.branch = form->branch;
	decoded.uses_memory = (operands & (STACK | STRING)) ||
			      (encoding.has_address && !(operands & ADDRESS_ONLY));
	instruction->length = (uint8_t)length;
	instruction->wide = encoding.wide;
	instruction->operation = refine(&decoded, &encoding, form);
	add_registers(instruction, &encoding, operands);

	if ((operands & ADDRESS_ONLY) && (operands & REG_OUT)) {
		reads(instruction, instruction->base);
		reads(instruction, instruction->index);
	}
	/* A stack engine follows pushes and pops, so they do not count as writing the pointer. */
	if (!encoding.has_address && (operands & (STACK | STRING)))
		instruction->base = operands & STACK ? REGISTER_STACK_POINTER : RDI;
	return decoded;
}

bool x86_is_avx512(const uint8_t *bytes, size_t length)
{
	struct encoding encoding = {.next = bytes, .end = bytes + length};

	take_opcode(&encoding);

	uint8_t opcode = encoding.opcode;

	if (!encoding.vex)
		return encoding.map == MAP_ONE_BYTE && opcode == EVEX_PREFIX;
	/* The instructions on mask registers have VEX prefixes. */
	if (encoding.map == MAP_0F)
		return (opcode & 0xf0) == 0x40 || (opcode & 0xf0) == 0x90;
	return encoding.map == MAP_0F3A && (opcode & 0xfc) == 0x30;
}
