#ifndef TOOLS_RENDER_TEXT_VIEWS_H
#define TOOLS_RENDER_TEXT_VIEWS_H

#include "tools/render/terminal.h"
#include "tools/table/result.h"

/* Every view that the result has, intervals apart. */
void text_put_views(const struct terminal *terminal, const struct result *result);

#endif
