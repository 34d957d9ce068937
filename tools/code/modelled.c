#include "tools/code/modelled.h"
#include "tools/base/text.h"
#include "tools/code/lines.h"
#include <inttypes.h>

static char *function_at(const struct model_location *location)
{
	return *location->function ? format_text("%s", location->function)
				   : module_label(location->module);
}

static char *source_at(const struct model_location *location)
{
	return *location->file ? format_text("%s:%u", location->file, location->line) : NULL;
}

uint32_t *modelled_frames(struct table *table, const struct model_report *report)
{
	uint32_t *paths = allocate(report->frame_count + 1, sizeof(*paths));

	for (size_t i = 0; i < report->frame_count; i++) {
		const struct model_frame *frame = &report->frames[i];
		const struct model_location *location = &frame->location;
		char *name = function_at(location), *source = source_at(location);

		paths[i] = paths_intern(&table->functions,
					frame->caller ? paths[frame->caller - report->frames] : 0,
					name, *location->module ? location->module : NULL);

		struct path *path = &table->functions.list.at[paths[i] - 1];

		if (source && !path->source)
			path->source = text_copy(source);
		free(name);
		free(source);
	}
	return paths;
}

/* The model knows the variable. Its field is found if the code that uses it is in its module. */
static char *field_at(struct module **modules, const struct model_line *line,
		      const struct model_access *access)
{
	const struct model_location *code = &access->location;

	if (!*access->symbol)
		return NULL;

	struct variable_name name = datum_name((struct datum){
		{modules_intern(modules, code->module, line->pid, 0, 0), code->file_offset},
		line->address + access->offset - code->address});

	if (name.field)
		return name.field;
	return access->symbol_offset
		       ? format_text("%s+%" PRIu64, access->symbol, access->symbol_offset)
		       : format_text("%s", access->symbol);
}

void modelled_lines(struct table *table, const struct model_report *report)
{
	struct module *modules = NULL;

	table->has_sharing = true;
	for (size_t i = 0; i < report->line_count && i < MOST_CACHE_LINES; i++) {
		const struct model_line *line = &report->lines[i];
		struct use *uses = allocate(line->access_count + 1, sizeof(*uses));

		for (size_t j = 0; j < line->access_count; j++) {
			const struct model_access *access = &line->accesses[j];

			uses[j] = (struct use){
				access->tid,
				*access->symbol ? access->symbol : NULL,
				{access->offset, access->size, field_at(&modules, line, access),
				 function_at(&access->location), source_at(&access->location),
				 .loads = access->reads, .stores = access->writes},
			};
		}
		lines_add(table, line->address, line->mapping, uses, line->access_count);
		free(uses);
	}
	modules_close(&modules, table);
}
