/* SPDX-License-Identifier: MIT */
/* The parameters of a modelled core. Times are in cycles; a set of ports is a bit mask. */
#ifndef PIPELINE_CORE_H
#define PIPELINE_CORE_H

#include <stddef.h>
#include <stdint.h>

struct model_core {
	char name[24];

	uint32_t width; /* slots a cycle */
	uint32_t retire_width;
	uint32_t reorder_window;
	uint32_t scheduler;
	uint32_t vector_scheduler; /* 0 if vector work shares the one scheduler */
	uint32_t load_queue;
	uint32_t store_queue;
	uint32_t vector_bits;

	uint32_t alu_ports;
	uint32_t shift_ports;
	uint32_t branch_ports;
	uint32_t multiply_ports;
	uint32_t load_ports;
	uint32_t store_ports;
	uint32_t vector_ports;
	uint32_t shuffle_ports;
	uint32_t float_add_ports;
	uint32_t float_multiply_ports;

	uint32_t move_latency; /* 0 if renaming eliminates register moves */
	uint32_t scaled_lea_latency;
	uint32_t bit_count_latency;
	uint32_t bit_scan_uops;
	uint32_t divide32_latency;
	uint32_t divide64_latency;
	uint32_t divide_uops;
	uint32_t float_add_latency;
	uint32_t float_multiply_latency;
	uint32_t float_divide_latency;
	uint32_t atomic_latency;
	uint32_t update_uops;  /* of an operation that reads and writes memory */
	uint32_t store_bypass; /* 0 if loads wait for the addresses of all earlier stores (SSBD) */
	uint32_t forward_latency;
	uint32_t renamed_forward_latency; /* when store and load name the address alike */

	uint32_t decode_width;
	uint32_t op_cache_width;
	uint32_t op_cache_uops;
	uint32_t taken_branches; /* a cycle */
	uint32_t fetch_lead;	 /* how far prediction, and with it code prefetch, runs ahead */
	uint32_t near_btb_entries;
	uint32_t btb_entries;
	uint32_t predictor_bits; /* log2 of the entries in each tagged table */
	uint32_t history_length; /* in taken branches */
	uint32_t mispredict_penalty;

	uint32_t l1i_kib;
	uint32_t l1d_kib;
	uint32_t l1d_ways;
	uint32_t l2_kib;
	uint32_t l3_kib;
	uint32_t l1_latency;
	uint32_t indexed_load_extra;
	uint32_t l2_latency;
	uint32_t l3_latency;
	uint32_t dram_latency;
	uint32_t l2_line_cycles; /* between lines, at full bandwidth */
	uint32_t l3_line_cycles;
	uint32_t dram_line_cycles;
	uint32_t miss_buffers;
	uint32_t prefetch_stride_limit; /* bytes */
	uint32_t itlb_entries;
	uint32_t dtlb_entries;
	uint32_t stlb_entries;
	uint32_t page_walk_latency; /* without the read of the last entry */
	uint32_t page_walkers;
};

/* Gives zeroed memory, aligned to 16 bytes, that the model never frees. It must not fail. */
typedef void *(*pipeline_allocator)(size_t size);

static inline uint64_t max_u64(uint64_t a, uint64_t b)
{
	return a > b ? a : b;
}

static inline uint64_t min_u64(uint64_t a, uint64_t b)
{
	return a < b ? a : b;
}

#endif
