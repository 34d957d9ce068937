/* libpfm4's event names. */
#ifndef TOPDOWN_PFM_H
#define TOPDOWN_PFM_H

#include "topdown/plan.h"
#include "topdown/suggest.h"

bool td_pfm_encode(const struct td_machine *machine, unsigned core, const char *name,
		   struct td_extra_code *code);
void td_pfm_suggest(struct td_suggestions *suggestions);

#endif
