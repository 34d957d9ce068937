#include "tests/fuzz/draw.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct table table = {0};

	draw_if_accepted(&table, read_saved(&table, (const char *)data, size));
	return 0;
}
