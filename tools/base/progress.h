/* One line on standard error that rewrites itself, if that is a terminal. */
#ifndef TOOLS_BASE_PROGRESS_H
#define TOOLS_BASE_PROGRESS_H

#include "arch/sysfs.h"

TD_PRINTF(1) void progress_show(const char *format, ...);
void progress_clear(void);

#endif
