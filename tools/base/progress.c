#include "tools/base/progress.h"
#include "tools/base/text.h"
#include <stdarg.h>
#include <unistd.h>

enum {
	WIDTH = 72
};

static bool showing;

void progress_show(const char *format, ...)
{
	char line[256];
	va_list arguments;

	if (!isatty(STDERR_FILENO))
		return;
	va_start(arguments, format);
	vsnprintf(line, sizeof(line), format, arguments);
	va_end(arguments);
	text_put_column(stderr, line, WIDTH);
	fputc('\r', stderr);
	fflush(stderr);
	showing = true;
}

void progress_clear(void)
{
	if (showing)
		progress_show("%s", "");
	showing = false;
}
