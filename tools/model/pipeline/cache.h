/* SPDX-License-Identifier: MIT */
/* A set-associative table of tags with LRU replacement: a cache, a TLB or a branch target buffer.
 */
#ifndef PIPELINE_CACHE_H
#define PIPELINE_CACHE_H

#include <stdbool.h>

#include "core.h"

#define LINE_SHIFT 6
#define PAGE_BITS 12
#define PAGE_LINE_BITS (PAGE_BITS - LINE_SHIFT)
#define PAGE_LINES (1U << PAGE_LINE_BITS)

struct cache {
	uint32_t *tags; /* within a set, the most recently used comes first */
	uint32_t sets;
	uint32_t ways;
};

static inline void cache_init(struct cache *cache, uint32_t entries, uint32_t ways,
			      pipeline_allocator allocate)
{
	cache->ways = ways;
	cache->sets = entries > ways ? entries / ways : 1;
	cache->tags = allocate(sizeof(*cache->tags) * cache->sets * ways);
}

static inline uint32_t hash32(uint64_t key)
{
	key *= 0x9e3779b97f4a7c15;
	return (uint32_t)((key ^ key >> 32) * 0xd6e8feb86659fd93 >> 32);
}

/* Returns whether @key was in @set; it is afterwards. */
static inline bool cache_touch_set(struct cache *cache, uint32_t set, uint64_t key)
{
	uint32_t ways = cache->ways, tag = ~(uint32_t)key, moved = tag;
	uint32_t *tags = cache->tags + (size_t)set * ways;

	for (uint32_t way = 0; way < ways; way++) {
		uint32_t found = tags[way];

		tags[way] = moved;
		if (found == tag)
			return true;
		moved = found;
	}
	return false;
}

/* For a table indexed by the low bits of its key. */
static inline bool cache_touch(struct cache *cache, uint64_t key)
{
	uint32_t sets = cache->sets;

	return cache_touch_set(cache, sets & (sets - 1) ? (uint32_t)key % sets : key & (sets - 1),
			       key);
}

static inline bool cache_touch_hashed(struct cache *cache, uint64_t key)
{
	return cache_touch_set(cache, (uint64_t)hash32(key) * cache->sets >> 32, key);
}

/* For a cache indexed by physical address: each page lands on sets of its own, as if at random. */
static inline bool cache_touch_physical(struct cache *cache, uint64_t line)
{
	uint32_t colour = (uint64_t)hash32(line / PAGE_LINES) * (cache->sets / PAGE_LINES) >> 32;

	return cache_touch_set(cache, colour * PAGE_LINES + line % PAGE_LINES, line);
}

#endif
