#include "tools/code/fields.h"
#include "tools/base/vec.h"
#include "topdown/load.h"
#include <dwarf.h>
#include <inttypes.h>
#include <stdio.h>

/* clang-format off */
#define LIBDW(X) \
	X(dwarf_get_units) X(dwarf_child) X(dwarf_siblingof) \
	X(dwarf_tag) X(dwarf_diename) X(dwarf_attr) \
	X(dwarf_attr_integrate) X(dwarf_formref_die) X(dwarf_formudata) \
	X(dwarf_formaddr) X(dwarf_getlocation) X(dwarf_getlocation_attr) \
	X(dwarf_peel_type) X(dwarf_aggregate_size)
/* clang-format on */
TD_LOADABLE(dw, "libdw.so.1", LIBDW)

#define for_each_child(child, parent)                                                              \
	for (int end_ = dw.dwarf_child(parent, child); !end_;                                      \
	     end_ = dw.dwarf_siblingof(child, child))

enum {
	DEEPEST = 32 /* of scopes and of types; a damaged file could nest them for ever */
};

struct variable {
	uint64_t address;
	Dwarf_Die die;
};

struct variables {
	VEC(struct variable) list;
};

static bool fixed_address(Dwarf_Die *variable, Dwarf_Addr *address)
{
	Dwarf_Attribute location, indexed;
	Dwarf_Op *steps;
	size_t count;

	if (!dw.dwarf_attr(variable, DW_AT_location, &location) ||
	    dw.dwarf_getlocation(&location, &steps, &count) || count != 1)
		return false;
	*address = steps->number;
	return steps->atom == DW_OP_addr ||
	       (steps->atom == DW_OP_addrx &&
		!dw.dwarf_getlocation_attr(&location, steps, &indexed) &&
		!dw.dwarf_formaddr(&indexed, address));
}

/* NOLINTNEXTLINE(misc-no-recursion): scopes nest, to a bounded depth */
static void read_scope(struct variables *variables, Dwarf_Die *scope, int depth)
{
	Dwarf_Die child;
	Dwarf_Addr address;

	for_each_child(&child, scope)
	{
		int tag = dw.dwarf_tag(&child);

		if (tag == DW_TAG_variable && fixed_address(&child, &address))
			vec_push(&variables->list, {address, child});
		else if (depth < DEEPEST && (tag == DW_TAG_namespace || tag == DW_TAG_subprogram ||
					     tag == DW_TAG_lexical_block))
			read_scope(variables, &child, depth + 1);
	}
}

struct variables *variables_read(Dwarf *dwarf)
{
	struct variables *variables = allocate(1, sizeof(*variables));
	Dwarf_CU *unit = NULL;
	Dwarf_Die top;

	if (load_dw())
		while (dw.dwarf_get_units(dwarf, unit, &unit, NULL, NULL, &top, NULL) == 0)
			read_scope(variables, &top, 0);
	return variables;
}

/* Without typedefs and qualifiers. */
static bool type_of(Dwarf_Die *die, Dwarf_Die *type, Dwarf_Word *size)
{
	Dwarf_Attribute attribute;

	return dw.dwarf_formref_die(dw.dwarf_attr_integrate(die, DW_AT_type, &attribute), type) &&
	       dw.dwarf_peel_type(type, type) == 0 && dw.dwarf_aggregate_size(type, size) == 0 &&
	       *size;
}

static bool number_of(Dwarf_Die *die, unsigned name, Dwarf_Word *number)
{
	Dwarf_Attribute attribute;

	return dw.dwarf_formudata(dw.dwarf_attr(die, name, &attribute), number) == 0;
}

/* A walk from a variable down to the scalar at one offset. */
struct descent {
	Dwarf_Die type;
	Dwarf_Word size, offset;
	FILE *path;
};

static bool enter_element(struct descent *at)
{
	Dwarf_Die range;
	Dwarf_Word count;

	for_each_child(&range, &at->type)
	{
		if (number_of(&range, DW_AT_upper_bound, &count))
			count++;
		else if (!number_of(&range, DW_AT_count, &count))
			return false;
		if (!count || count > at->size)
			return false;
		at->size /= count;
		fprintf(at->path, "[%" PRIu64 "]", at->offset / at->size);
		at->offset %= at->size;
	}
	return type_of(&at->type, &at->type, &at->size);
}

static bool enter_member(struct descent *at)
{
	Dwarf_Die member, type;
	Dwarf_Word start, size;

	for_each_child(&member, &at->type)
	{
		if (!number_of(&member, DW_AT_data_member_location, &start) ||
		    !type_of(&member, &type, &size) || at->offset - start >= size)
			continue;

		const char *name = dw.dwarf_diename(&member);

		/* Reserved names are a library's insides, such as those of std::atomic. */
		if (name && name[0] == '_' && (name[1] == '_' || name[1] == 'M') &&
		    size == at->size && size <= sizeof(uint64_t))
			return false;
		if (name)
			fprintf(at->path, ".%s", name);
		*at = (struct descent){type, size, at->offset - start, at->path};
		return true;
	}
	return false;
}

char *variables_field(const struct variables *variables, uint64_t address, uint64_t offset,
		      unsigned *size)
{
	vec_for_each(variable, &variables->list) {
		struct descent at = {.offset = offset};
		char *path = NULL;
		size_t length;

		if (variable->address != address || !type_of(&variable->die, &at.type, &at.size) ||
		    offset >= at.size)
			continue;
		at.path = must(open_memstream(&path, &length));
		for (int depth = 0; depth < DEEPEST; depth++)
			if (!(dw.dwarf_tag(&at.type) == DW_TAG_array_type ? enter_element(&at)
									  : enter_member(&at)))
				break;
		if (at.offset)
			fprintf(at.path, "+%" PRIu64, at.offset);
		fclose(at.path);
		*size = !at.offset && at.size <= sizeof(uint64_t) ? (unsigned)at.size : 0;
		return path;
	}
	return NULL;
}

void variables_free(struct variables *variables)
{
	if (variables)
		free(variables->list.at);
	free(variables);
}
