// SPDX-License-Identifier: GPL-2.0-or-later
/* Shorthands for writing flat VEX IR. */
#include "tool.h"

IRExpr *ir_constant(ULong value)
{
	return IRExpr_Const(IRConst_U64(value));
}

IRExpr *ir_value(IRSB *out, IRExpr *expression)
{
	IRTemp temporary = newIRTemp(out->tyenv, typeOfIRExpr(out->tyenv, expression));

	addStmtToIRSB(out, IRStmt_WrTmp(temporary, expression));
	return IRExpr_RdTmp(temporary);
}

IRExpr *ir_binary(IRSB *out, IROp operation, IRExpr *left, IRExpr *right)
{
	return ir_value(out, IRExpr_Binop(operation, left, right));
}

IRExpr *ir_get(IRSB *out, Int offset)
{
	return ir_value(out, IRExpr_Get(offset, Ity_I64));
}

/*
 * VEX type-checks each block several times over, which slows a large program's start.
 * The linker sends those calls here (--wrap); --sanity-level=2 brings the checks back.
 */
extern Int VG_(clo_sanity_level);

/* NOLINTBEGIN(bugprone-reserved-identifier) */
void __real_sanityCheckIRSB(const IRSB *block, const HChar *caller, Bool flat, IRType word);
void __wrap_sanityCheckIRSB(const IRSB *block, const HChar *caller, Bool flat, IRType word);

void __wrap_sanityCheckIRSB(const IRSB *block, const HChar *caller, Bool flat, IRType word)
{
	if (VG_(clo_sanity_level) > 1)
		__real_sanityCheckIRSB(block, caller, flat, word);
}
/* NOLINTEND(bugprone-reserved-identifier) */
