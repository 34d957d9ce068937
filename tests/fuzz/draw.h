/* What a reader accepts must also merge, compare and draw. */
#ifndef TESTS_FUZZ_DRAW_H
#define TESTS_FUZZ_DRAW_H

#include "tools/read/read.h"

/* Frees both. */
void draw_if_accepted(struct table *table, char *complaint);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#endif
