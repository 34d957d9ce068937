// SPDX-License-Identifier: MIT
#include "memory.h"

#define STLB_LATENCY 7
#define CODE_STLB_ENTRIES 512
#define KIB_LINES (1024 >> LINE_SHIFT)
/* Page table entries are cached like data, eight to a line, at addresses no program uses. */
#define PAGE_TABLE_LINE(page) (0xc0000000 + (page) / 8)
#define CODE_SKIM_PERIOD 4

void memory_init(struct memory *memory, const struct model_core *core, pipeline_allocator allocate)
{
	memory->core = core;
	cache_init(&memory->l1i, core->l1i_kib * KIB_LINES, 8, allocate);
	cache_init(&memory->l1d, core->l1d_kib * KIB_LINES, core->l1d_ways, allocate);
	cache_init(&memory->l2, core->l2_kib * KIB_LINES, 8, allocate);
	cache_init(&memory->l3, core->l3_kib * KIB_LINES, 8, allocate);
	cache_init(&memory->itlb, core->itlb_entries, 8, allocate);
	cache_init(&memory->dtlb, core->dtlb_entries, 8, allocate);
	cache_init(&memory->stlb, core->stlb_entries, 8, allocate);
	cache_init(&memory->code_stlb, CODE_STLB_ENTRIES, 8, allocate);
	memory->prefetcher.stride_limit = core->prefetch_stride_limit;

	memory->latency[LEVEL_L1] = core->l1_latency;
	memory->latency[LEVEL_L2] = core->l2_latency;
	memory->latency[LEVEL_L3] = core->l3_latency;
	memory->latency[LEVEL_DRAM] = core->dram_latency;
	memory->line_cycles[LEVEL_L2] = core->l2_line_cycles;
	memory->line_cycles[LEVEL_L3] = core->l3_line_cycles;
	memory->line_cycles[LEVEL_DRAM] = core->dram_line_cycles;
}

static inline enum memory_level find_beyond_l1(struct memory *memory, uint64_t line)
{
	if (cache_touch_physical(&memory->l2, line))
		return LEVEL_L2;
	return cache_touch_physical(&memory->l3, line) ? LEVEL_L3 : LEVEL_DRAM;
}

/* The cycles that a page walk takes, or 0 if the second-level @tlb knows the page. */
static uint32_t walk(struct memory *memory, struct cache *tlb, uint64_t page)
{
	if (cache_touch(tlb, page))
		return 0;
	return memory->core->page_walk_latency +
	       memory->latency[find_beyond_l1(memory, PAGE_TABLE_LINE(page))];
}

/* Holds the first free of @count like units for @duration, and returns when that ends. */
static uint64_t occupy(uint64_t *free_at, uint32_t count, uint64_t earliest, uint64_t duration)
{
	uint64_t *first = free_at;

	for (uint32_t i = 1; i < count; i++)
		if (free_at[i] < *first)
			first = &free_at[i];
	*first = max_u64(*first, earliest) + duration;
	return *first;
}

static uint64_t translate(struct memory *memory, uint64_t page, uint64_t cycle, bool foreseen)
{
	if (cache_touch_hashed(&memory->dtlb, page))
		return cycle;

	uint32_t duration = walk(memory, &memory->stlb, page);

	if (!duration || foreseen)
		return cycle + STLB_LATENCY;
	return occupy(memory->walker_free, memory->core->page_walkers, cycle + STLB_LATENCY,
		      duration);
}

/* Bandwidth: the earliest that one more line from @level can arrive. */
static uint64_t transfer(struct memory *memory, enum memory_level level, uint64_t dispatched)
{
	memory->bus_free[level] =
		max_u64(memory->bus_free[level], dispatched) + memory->line_cycles[level];
	return memory->bus_free[level];
}

struct arrival memory_access(struct memory *memory, uint64_t pc, uint64_t address,
			     uint64_t dispatched, uint64_t issued)
{
	uint64_t line = address >> LINE_SHIFT, page = address >> PAGE_BITS;
	uint32_t hit_latency = memory->latency[LEVEL_L1];
	uint32_t confidence = prefetch_stride(&memory->prefetcher, pc, address);
	struct fill *fill = &memory->fills[(line ^ line >> 9) % MEMORY_FILLS];

	if (cache_touch(&memory->l1d, line)) {
		uint64_t cycle = translate(memory, page, issued, false) + hit_latency;

		if (fill->line == line && fill->arrival.cycle > cycle)
			return fill->arrival;
		return (struct arrival){cycle, LEVEL_L1};
	}

	confidence = max_u64(confidence, prefetch_stream(&memory->prefetcher, line));

	bool foreseen = confidence == PREFETCH_CONFIDENT;
	enum memory_level level = find_beyond_l1(memory, line);
	uint64_t cycle = translate(memory, page, issued, foreseen);
	uint32_t exposed = (memory->latency[level] - hit_latency) *
			   (PREFETCH_CONFIDENT - confidence) / PREFETCH_CONFIDENT;

	if (exposed)
		cycle = occupy(memory->miss_buffer_free, memory->core->miss_buffers, cycle,
			       exposed);
	cycle = max_u64(cycle + hit_latency, transfer(memory, level, dispatched));
	*fill = (struct fill){line, {cycle, level}};
	return fill->arrival;
}

uint32_t memory_fetch(struct memory *memory, uint64_t address)
{
	uint64_t line = address >> LINE_SHIFT, page = address >> PAGE_BITS;
	uint32_t cycles = 0;

	if (!cache_touch_hashed(&memory->itlb, page))
		cycles = STLB_LATENCY + walk(memory, &memory->code_stlb, page);
	if (cache_touch(&memory->l1i, line))
		return cycles;

	enum memory_level level = find_beyond_l1(memory, line);
	bool prefetched = line == memory->last_code_miss + 1;

	memory->last_code_miss = line;
	return cycles + (prefetched ? memory->line_cycles[level] : memory->latency[level]);
}

void memory_warm(struct memory *memory, const struct trace *trace)
{
	for (size_t i = 0; i < trace->address_count; i++) {
		uint64_t address = trace->addresses[i];

		if (!cache_touch_hashed(&memory->dtlb, address >> PAGE_BITS))
			walk(memory, &memory->stlb, address >> PAGE_BITS);
		if (!cache_touch(&memory->l1d, address >> LINE_SHIFT))
			find_beyond_l1(memory, address >> LINE_SHIFT);
	}
}

static inline bool filter_misses(uint32_t *filter, uint32_t size, uint32_t key)
{
	if (__builtin_expect(filter[key % size] == key, true))
		return false;
	filter[key % size] = key;
	return true;
}

static __attribute__((noinline)) bool skim_line(struct memory *memory, uint64_t line)
{
	if (filter_misses(memory->recent_pages, MEMORY_PAGE_FILTER, line / PAGE_LINES))
		walk(memory, &memory->stlb, line / PAGE_LINES);
	return find_beyond_l1(memory, line) != LEVEL_L2;
}

static void skim_code(struct memory *memory, const struct trace *trace)
{
	for (size_t i = 0; i < trace->block_count; i++) {
		const struct block *block = trace->blocks[i];
		uint64_t last = (block->address + block->size - 1) >> LINE_SHIFT;

		if (!filter_misses(memory->recent_code, MEMORY_CODE_FILTER, last))
			continue;
		for (uint64_t line = block->address >> LINE_SHIFT; line <= last; line++)
			find_beyond_l1(memory, line);
	}
}

void memory_note_written(struct memory *memory, uint64_t address, uint64_t size)
{
	for (uint64_t line = address >> LINE_SHIFT; line << LINE_SHIFT < address + size; line++)
		find_beyond_l1(memory, line);
}

uint32_t memory_skim(struct memory *memory, const struct trace *trace)
{
	uint32_t misses = 0;
	const uint64_t *address = trace->addresses, *end = address + trace->address_count;

	/* Code is run again and again, so a part of the run is enough to keep it in the caches. */
	if (memory->skims++ % CODE_SKIM_PERIOD == 0)
		skim_code(memory, trace);
#pragma GCC unroll 8
	for (; address != end; address++)
		if (filter_misses(memory->recent_data, MEMORY_LINE_FILTER, *address >> LINE_SHIFT))
			misses += skim_line(memory, *address >> LINE_SHIFT);
	return misses;
}
