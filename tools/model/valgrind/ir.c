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
