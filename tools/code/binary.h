/* An ELF file and its debug information, wherever that is kept. Addresses are the linker's. */
#ifndef TOOLS_CODE_BINARY_H
#define TOOLS_CODE_BINARY_H

#include "tools/code/symbols.h"

struct binary;

/* Whether elfutils is installed. */
bool binary_can_be_read(void);

/* Takes over `fd`, and adds the functions and variables to `symbols`. NULL if it is not ELF. */
struct binary *binary_open(int fd, const char *path, struct symbols *symbols);

/* Where the code at `offset` in the file belongs. */
bool binary_address(const struct binary *binary, uint64_t offset, uint64_t *address);

/* "file:line", or NULL. */
char *binary_source(struct binary *binary, uint64_t address);

/* The part of a variable at `offset`, such as ".slots[2].hits", and its size. NULL if unknown. */
char *binary_field(struct binary *binary, uint64_t variable, uint64_t offset, unsigned *size);

void binary_close(struct binary *binary);

#endif
