/* A reader's way out from any depth, with what is wrong. */
#ifndef TOOLS_READ_REFUSAL_H
#define TOOLS_READ_REFUSAL_H

#include "tools/base/fail.h"
#include <setjmp.h>

struct refusal {
	jmp_buf way_out;
	char message[1024];
};

/* Runs `reader`, and returns NULL or the message that it refused with, to be freed. */
char *refusal_catch(struct refusal *refusal, void (*reader)(void *), void *context);

TD_PRINTF(2) _Noreturn void refuse(struct refusal *refusal, const char *format, ...);

#endif
