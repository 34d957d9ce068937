/* The model's frames and cache lines, in the table's terms. */
#ifndef TOOLS_CODE_MODELLED_H
#define TOOLS_CODE_MODELLED_H

#include "tools/model/model.h"
#include "tools/table/table.h"

/* Returns each frame's place in table->functions. */
uint32_t *modelled_frames(struct table *table, const struct model_report *report);
void modelled_lines(struct table *table, const struct model_report *report);

#endif
