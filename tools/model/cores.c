// SPDX-License-Identifier: MIT
#include "cores.h"

#include <stdio.h>
#include <string.h>
#ifdef __x86_64__
#include <cpuid.h>
#endif

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

enum column {
	SKL,
	ICL,
	SPR,
	ADL,
	GRT,
	ZEN3,
	ZEN4,
	ZEN5,
	V2,
	N2,
	COLUMNS
};

static const struct {
	const char *name;
	enum column column;
} cores[] =
	{
		{"skylake", SKL},    {"icelake", ICL},	       {"sapphirerapids", SPR},
		{"alderlake", ADL},  {"gracemont", GRT},       {"zen3", ZEN3},
		{"zen4", ZEN4},	     {"zen5", ZEN5},	       {"neoverse-v2", V2},
		{"neoverse-n2", N2}, {"neoverse-n2-r0p2", N2}, /* its erratum is in a counter, not
								  in the pipeline */
};

/*
 * Approximate figures for one thread that has the core to itself. The L3 is the part that one
 * thread can expect to keep. Port bits are arbitrary but for which sets overlap.
 */
/* clang-format off */
#define ROW(field, ...) {#field, offsetof(struct model_core, field), {__VA_ARGS__}}
static const struct parameter {
	const char *name;
	size_t offset;
	uint32_t values[COLUMNS];
} parameters[] = {
/*                             SKL   ICL    SPR    ADL    GRT   ZEN3   ZEN4   ZEN5     V2     N2 */
ROW(width,                       4,    5,     6,     6,     5,     6,     6,     8,     8,     5),
ROW(retire_width,                4,    8,     8,     8,     8,     8,     8,     8,     8,     8),
ROW(reorder_window,            224,  352,   512,   512,   256,   256,   320,   448,   320,   160),
ROW(scheduler,                  97,  160,   200,   200,   130,    72,    72,   144,   150,    90),
ROW(vector_scheduler,            0,    0,     0,     0,    90,   128,   128,   210,   110,    48),
ROW(load_queue,                 72,  128,   192,   192,    80,   116,   136,   200,   170,    90),
ROW(store_queue,                56,   72,   112,   112,    50,    64,    64,   104,    80,    48),
ROW(vector_bits,               256,  256,   256,   256,   128,   256,   256,   256,   128,   128),
ROW(alu_ports,                 0xf,  0xf,  0x1f,  0x1f,   0xf,   0xf,   0xf,  0x3f,  0x3f,   0xf),
ROW(shift_ports,               0x9,  0x9,   0x9,   0x9,   0xf,   0x6,   0x6,  0x38,  0x3f,   0xf),
ROW(branch_ports,              0x9,  0x9,   0x9,   0x9,  0x30,  0x11,  0x11,  0x38,  0xc0,  0x30),
ROW(multiply_ports,            0x2,  0x2,   0x2,   0x2,   0x6,   0x2,   0x2,   0x7,  0x30,   0xc),
ROW(load_ports,              0x300,0x300, 0x700, 0x700, 0x300, 0x700, 0x700, 0xf00, 0x700, 0x700),
ROW(store_ports,             0x400,0xc00,0x1800,0x1800, 0xc00, 0x600, 0x600, 0xc00, 0x600, 0x600),
ROW(vector_ports,              0x7,  0x7,   0x7,   0x7,0x7000,0xf000,0xf000,0xf000,0xf000,0x3000),
ROW(shuffle_ports,             0x4,  0x6,   0x6,   0x6,0x3000,0x6000,0x6000,0x6000,0xf000,0x3000),
ROW(float_add_ports,           0x3,  0x3,   0x6,   0x6,0x3000,0xc000,0xc000,0xc000,0xf000,0x3000),
ROW(float_multiply_ports,      0x3,  0x3,   0x3,   0x3,0x3000,0x3000,0x3000,0x3000,0xf000,0x3000),
ROW(move_latency,                0,    1,     0,     0,     0,     0,     0,     0,     0,     0),
ROW(scaled_lea_latency,          2,    1,     2,     2,     2,     2,     2,     2,     1,     1),
ROW(bit_count_latency,           3,    3,     3,     3,     3,     1,     1,     1,     2,     2),
ROW(bit_scan_uops,               1,    1,     1,     1,     1,     7,     1,     1,     2,     2),
ROW(divide32_latency,           26,   12,    12,    12,    14,    10,    10,    11,    10,    10),
ROW(divide64_latency,           42,   15,    15,    15,    20,    14,    14,    15,    14,    14),
ROW(divide_uops,                10,    4,     4,     4,     4,     2,     2,     2,     1,     1),
ROW(float_add_latency,           4,    4,     2,     2,     3,     3,     3,     2,     2,     2),
ROW(float_multiply_latency,      4,    4,     4,     4,     4,     3,     3,     3,     3,     3),
ROW(float_divide_latency,       14,   14,    14,    14,    14,    13,    13,    13,    12,    12),
ROW(atomic_latency,             18,   20,    19,    19,    20,     8,     8,    16,    14,    14),
ROW(update_uops,                 2,    2,     2,     2,     1,     1,     1,     1,     3,     3),
ROW(store_bypass,                1,    1,     1,     1,     1,     1,     1,     1,     1,     1),
ROW(forward_latency,             5,    5,     5,     5,     5,     5,     5,     5,     5,     5),
ROW(renamed_forward_latency,     5,    5,     1,     1,     1,     1,     1,     1,     5,     5),
ROW(decode_width,                4,    4,     6,     6,     5,     4,     4,     4,     6,     4),
ROW(op_cache_width,              6,    6,     8,     8,     5,     8,     9,    12,     8,     5),
ROW(op_cache_uops,            1536, 2304,  4096,  4096,     0,  4096,  6912,  6144,  1536,  1536),
ROW(taken_branches,              1,    1,     2,     2,     1,     1,     1,     2,     2,     1),
ROW(fetch_lead,                  8,   12,    20,    20,    16,    16,    16,    20,    20,    16),
ROW(near_btb_entries,          128,  256,   512,   512,  1024,  1024,  1536, 16384,  1024,   512),
ROW(btb_entries,              4096, 5120, 12288, 12288,  5120,  7680,  8704, 24576, 12288,  8192),
ROW(predictor_bits,             10,   11,    11,    11,    11,    11,    12,    12,    11,    11),
ROW(history_length,             93,  194,   194,   194,    96,   128,   160,   194,   128,    96),
ROW(mispredict_penalty,         16,   16,    17,    17,    15,    17,    17,    19,    12,    11),
ROW(l1i_kib,                    32,   32,    32,    32,    64,    32,    32,    32,    64,    64),
ROW(l1d_kib,                    32,   48,    48,    48,    32,    32,    32,    48,    64,    64),
ROW(l1d_ways,                    8,   12,    12,    12,     8,     8,     8,    12,     4,     4),
ROW(l2_kib,                   1024, 1280,  2048,  1280,  2048,   512,  1024,  1024,  2048,  1024),
ROW(l3_kib,                  16384,16384, 16384, 24576, 16384, 16384, 16384, 16384, 16384, 16384),
ROW(l1_latency,                  5,    5,     5,     5,     3,     4,     4,     4,     4,     4),
ROW(indexed_load_extra,          0,    0,     0,     0,     1,     1,     1,     1,     0,     0),
ROW(l2_latency,                 14,   14,    16,    15,    19,    12,    14,    14,    11,    13),
ROW(l3_latency,                 70,   80,   100,    66,    72,    48,    50,    50,    90,    90),
ROW(dram_latency,              270,  300,   350,   340,   300,   320,   360,   380,   350,   330),
ROW(l2_line_cycles,              2,    2,     2,     2,     2,     2,     2,     1,     2,     2),
ROW(l3_line_cycles,              8,    8,     8,     5,     6,     3,     3,     3,     5,     5),
ROW(dram_line_cycles,           16,   16,    18,    12,    16,    10,     9,     8,     9,    12),
ROW(miss_buffers,               12,   16,    16,    16,    16,    24,    24,    32,    24,    16),
ROW(prefetch_stride_limit,    2048, 2048,  2048,  2048,  2048,  4096,  4096,  4096,  4096,  4096),
ROW(itlb_entries,              128,  128,   256,   256,    64,    64,    64,    64,    48,    48),
ROW(dtlb_entries,               64,   64,    96,    96,    48,    64,    72,    96,    48,    44),
ROW(stlb_entries,             1536, 2048,  2048,  2048,  2048,  2048,  3072,  4096,  2048,  1280),
ROW(page_walk_latency,          16,   16,    16,    16,    20,    24,    24,    24,    20,    20),
ROW(page_walkers,                2,    2,     4,     4,     4,     6,     6,     6,     4,     4),
};
/* clang-format on */

_Static_assert(offsetof(struct model_core, width) + COUNT_OF(parameters) * sizeof(uint32_t) ==
		       sizeof(struct model_core),
	       "every parameter has a row");

const char *model_core_name(size_t index)
{
	return index < COUNT_OF(cores) ? cores[index].name : NULL;
}

bool model_core_find(const char *name, struct model_core *core)
{
	for (size_t i = 0; i < COUNT_OF(cores); i++) {
		if (strcmp(name, cores[i].name) != 0)
			continue;
		memset(core, 0, sizeof(*core));
		snprintf(core->name, sizeof(core->name), "%s", name);
		for (size_t row = 0; row < COUNT_OF(parameters); row++)
			memcpy((char *)core + parameters[row].offset,
			       &parameters[row].values[cores[i].column], sizeof(uint32_t));
		return true;
	}
	return false;
}

bool model_core_parameter(const struct model_core *core, size_t index, const char **name,
			  uint32_t *value)
{
	if (index >= COUNT_OF(parameters))
		return false;
	*name = parameters[index].name;
	memcpy(value, (const char *)core + parameters[index].offset, sizeof(*value));
	return true;
}

static const char *nearest_amd(unsigned int family, unsigned int model)
{
	if (family > 0x19)
		return "zen5";
	if (family == 0x19 && ((model >= 0x10 && model < 0x20) || model >= 0x60))
		return "zen4";
	return "zen3";
}

static const char *nearest_intel(unsigned int family, unsigned int model)
{
	/* Each list ends in a zero, so that strchr() can search it. */
	static const struct {
		const char *name;
		const char *models;
	} generations[] = {
		{"icelake", "\x6a\x6c\x7d\x7e\x8c\x8d\x9d\xa7"},
		{"sapphirerapids", "\x8f\xad\xae\xcf"},
		{"gracemont", "\x86\x96\x9c\xaf\xb6\xbe\xdd"},
		{"skylake", "\x9e\xa5\xa6"},
	};

	if (family > 0xf)
		return "sapphirerapids";
	for (size_t i = 0; model && i < COUNT_OF(generations); i++)
		if (strchr(generations[i].models, (int)model))
			return generations[i].name;
	return model >= 0x97 ? "alderlake" : "skylake";
}

const char *model_core_nearest_x86(const char *vendor, unsigned int family, unsigned int model)
{
	if (!strcmp(vendor, "AuthenticAMD") || !strcmp(vendor, "HygonGenuine"))
		return nearest_amd(family, model);
	return strcmp(vendor, "GenuineIntel") ? "skylake" : nearest_intel(family, model);
}

const char *model_core_nearest(void)
{
#ifdef __x86_64__
	unsigned int vendor[4] = {0}, signature, ebx, ecx, edx;

	__cpuid(0, signature, vendor[0], vendor[2], vendor[1]);
	__cpuid(1, signature, ebx, ecx, edx);
	return model_core_nearest_x86((const char *)vendor,
				      (signature >> 8 & 0xf) + (signature >> 20 & 0xff),
				      (signature >> 4 & 0xf) | (signature >> 12 & 0xf0));
#else
	return "neoverse-n2";
#endif
}
