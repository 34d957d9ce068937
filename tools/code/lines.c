#include "tools/code/lines.h"
#include "tools/base/text.h"

/* Fewer stores than this part, such as those that set a variable up, share nothing. */
#define NEGLIGIBLE 0.01

static bool overlap(const struct line_access *a, const struct line_access *b)
{
	return a->offset < b->offset + (b->size ?: 1) && b->offset < a->offset + (a->size ?: 1);
}

/*
 * A use suffers from other threads' stores. It is truly shared if they write its own bytes, and
 * falsely if they write only others. The kind that more of the line's traffic has is the line's.
 */
const char *sharing_kind(const struct use *uses, size_t count)
{
	double stores = 0, contended = 0, truly = 0, falsely = 0;

	for (const struct use *use = uses; use < uses + count; use++) {
		stores += (double)use->access.stores;
		contended += (double)use->access.contended_loads;
	}
	for (const struct use *use = uses; use < uses + count; use++) {
		const struct line_access *own = &use->access;
		double here = 0, anywhere = 0;
		uint64_t weight = contended ? own->contended_loads : own->loads + own->stores;

		for (const struct use *other = uses; other < uses + count; other++) {
			if (other->tid == use->tid)
				continue;
			anywhere += (double)other->access.stores;
			here += overlap(own, &other->access) ? (double)other->access.stores : 0;
		}
		if (here > NEGLIGIBLE * stores)
			truly += (double)weight;
		else if (anywhere > NEGLIGIBLE * stores)
			falsely += (double)weight;
	}
	return truly + falsely == 0 ? NULL : truly >= falsely ? "true" : "false";
}

static int compare_rows(const struct line_access *a, const struct line_access *b)
{
	return (int)a->offset - (int)b->offset
		       ?: strcmp(a->function ?: "", b->function ?: "")
		       ?: strcmp(a->source ?: "", b->source ?: "");
}

static int by_row_and_thread(const void *first, const void *second)
{
	const struct use *a = first, *b = second;

	return compare_rows(&a->access, &b->access) ?: a->tid - b->tid;
}

static char *copy_if_known(const char *text)
{
	return text && *text ? text_copy(text) : NULL;
}

/* The variable with the most traffic. */
static const char *busiest_symbol(const struct use *uses, size_t count)
{
	const char *busiest = NULL;
	uint64_t most = 0;

	for (size_t first = 0, i = 0; first < count; first = i) {
		const char *symbol = uses[first].symbol;
		uint64_t traffic = 0;

		for (; i < count && strcmp(uses[i].symbol ?: "", symbol ?: "") == 0; i++)
			traffic += uses[i].access.loads + uses[i].access.stores;
		if (symbol && traffic > most) {
			busiest = symbol;
			most = traffic;
		}
	}
	return busiest;
}

void lines_add(struct table *table, uint64_t address, const char *mapping, struct use *uses,
	       size_t count)
{
	qsort(uses, count, sizeof(*uses), by_row_and_thread);

	struct cache_line line = {address, copy_if_known(busiest_symbol(uses, count) ?: mapping),
				  copy_if_known(sharing_kind(uses, count))};

	for (const struct use *use = uses; use < uses + count; use++) {
		const struct line_access *own = &use->access;
		bool new_row = use == uses || compare_rows(own, &use[-1].access);

		if (new_row)
			vec_push(&line.accesses,
				 {own->offset, own->size, copy_if_known(own->field),
				  copy_if_known(own->function), copy_if_known(own->source)});

		struct line_access *row = vec_last(&line.accesses);

		row->threads += new_row || use->tid != use[-1].tid;
		row->loads += own->loads;
		row->stores += own->stores;
		row->contended_loads += own->contended_loads;
		line.loads += own->loads;
		line.stores += own->stores;
		line.contended_loads += own->contended_loads;
		line.stores_unreported += use->stores_unreported;
	}
	vec_push(&table->cache_lines, line);
	for (struct use *use = uses; use < uses + count; use++) {
		free(use->access.field);
		free(use->access.function);
		free(use->access.source);
	}
}
