/* SPDX-License-Identifier: MIT */
/*
 * The files of a report folder. The tool and the command come from one build and run on one
 * machine, so the records are plain structures.
 */
#ifndef MODEL_WIRE_H
#define MODEL_WIRE_H

#include <stdint.h>

#include "counts.h"

#define WIRE_CORE_FILE "core" /* a struct model_core, from the command */
#define WIRE_PROGRESS_FILE "progress"
#define WIRE_PROGRESS_STEP 4000000 /* instructions for each byte in that file */

/* Each program image has files PID.N.SUFFIX, where N counts the images of that process. */
#define WIRE_THREADS_SUFFIX "threads" /* struct wire_thread, one after the other */
#define WIRE_DETAILS_SUFFIX "details" /* each record: its kind, its structure, its strings */

#define WIRE_MAGIC 0x54440001 /* "TD" and the version of this format */

enum wire_flags {
	WIRE_RUNNING = 1,
	WIRE_AVX512 = 2,
	WIRE_UNKNOWN_INSTRUCTION = 4,
};

struct wire_thread {
	uint32_t magic;
	uint32_t flags;
	int32_t pid;
	int32_t tid;
	char name[16];
	uint64_t counts[MODEL_COUNTS];
	uint64_t l3_bound;
	uint64_t dram_bound;
};

/* One byte. */
enum wire_kind {
	WIRE_FRAME = 'F',
	WIRE_LINE = 'L',
	WIRE_ACCESS = 'A'
};

/* Followed by the strings function, module and file. */
struct wire_location {
	uint64_t address;
	uint64_t file_offset;
	uint64_t line;
};

/* Followed by a location. */
struct wire_frame {
	uint64_t caller; /* 0, or the number of an earlier frame in the file, counted from 1 */
	uint64_t counts[MODEL_COUNTS];
};

/* Followed by the mapping's name. The accesses to it are the next records. */
struct wire_line {
	uint64_t address;
};

/* Followed by the symbol's name and a location. */
struct wire_access {
	int32_t tid;
	uint16_t offset;
	uint16_t size;
	uint64_t symbol_offset;
	uint64_t reads;
	uint64_t writes;
};

#endif
