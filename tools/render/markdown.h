/* GitHub's Markdown, for a result and for a comparison. */
#ifndef TOOLS_RENDER_MARKDOWN_H
#define TOOLS_RENDER_MARKDOWN_H

#include "tools/render/sheet.h"

/* As text: no markup, link, mention or line break comes of it. */
void markdown_put(FILE *out, const char *text);

/* The first sheet follows the caller's heading, and the others have their own. */
void markdown_put_sheets(FILE *out, const sheets *list);
void markdown_put_list(FILE *out, const sentences *list);

#endif
