#include "tests/fuzz/draw.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static const char *const uarchs[] = {NULL, NULL, "alderlake", "zen4", "neoverse-n2-r0p2"};
	char *text = must(strndup((const char *)data, size));
	struct table table = {0};

	draw_if_accepted(&table, read_perf_stat(&table, text, uarchs[size % LENGTH(uarchs)]));
	free(text);
	return 0;
}
