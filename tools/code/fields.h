/* The members and elements of static variables, from their DWARF types. */
#ifndef TOOLS_CODE_FIELDS_H
#define TOOLS_CODE_FIELDS_H

#include <elfutils/libdw.h>

struct variables *variables_read(Dwarf *dwarf);

/* As binary_field(). */
char *variables_field(const struct variables *variables, uint64_t address, uint64_t offset,
		      unsigned *size);
void variables_free(struct variables *variables);

#endif
