// SPDX-License-Identifier: GPL-2.0-or-later
/* On any host with AVX2, Valgrind's CPUID is the same but for a few features. These are hidden. */
#include "tool.h"

#define LEAF1_ECX_RDRAND (1ULL << 30)
#define LEAF7_EBX_RDSEED (1ULL << 18)
/* This one makes libc copy with rep movsb, which Valgrind runs a byte at a time. */
#define LEAF7_EBX_ERMS (1ULL << 9)

static void hide(IRSB *out, IRExpr *asked, ULong leaf, Int offset, ULong features)
{
	IRExpr *matches = ir_binary(out, Iop_CmpEQ64, asked, ir_constant(leaf));
	IRExpr *kept =
		ir_value(out, IRExpr_ITE(matches, ir_constant(~features), ir_constant(~0ULL)));

	addStmtToIRSB(out,
		      IRStmt_Put(offset, ir_binary(out, Iop_And64, ir_get(out, offset), kept)));
}

bool cpuid_instrument(IRSB *out, IRStmt *statement)
{
	if (statement->tag != Ist_Dirty ||
	    !VG_(strstr)(statement->Ist.Dirty.details->cee->name, "CPUID"))
		return false;

	IRExpr *asked = ir_binary(out, Iop_And64, ir_get(out, GUEST(RAX)), ir_constant(UINT32_MAX));

	addStmtToIRSB(out, statement);
	hide(out, asked, 1, GUEST(RCX), LEAF1_ECX_RDRAND);
	hide(out, asked, 7, GUEST(RBX), LEAF7_EBX_RDSEED | LEAF7_EBX_ERMS);
	return true;
}
