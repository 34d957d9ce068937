#include "tools/read/refusal.h"
#include <stdarg.h>
#include <stdio.h>

char *refusal_catch(struct refusal *refusal, void (*reader)(void *), void *context)
{
	if (setjmp(refusal->way_out))
		return format_text("%s", refusal->message);
	reader(context);
	return NULL;
}

void refuse(struct refusal *refusal, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(refusal->message, sizeof(refusal->message), format, arguments);
	va_end(arguments);
	longjmp(refusal->way_out, 1);
}
