// SPDX-License-Identifier: MIT
/* Reads a report folder. The program could write there too, so nothing in it is trusted. */
#include "model.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "file.h"
#include "wire.h"

#define LINE_SIZE 64
#define MAX_COUNT (1ULL << 56) /* centuries of slots, and sums of them still fit */

struct model_storage {
	struct model_access *accesses;
	size_t access_count;
	/* The files of details, into which the report's strings point. */
	struct details {
		char *data;
		size_t size;
		int pid;
	} * files;
	size_t file_count;
};

struct cursor {
	const char *next, *end;
	bool failed;
};

static void take(struct cursor *cursor, void *record, size_t size)
{
	if ((size_t)(cursor->end - cursor->next) < size) {
		memset(record, 0, size);
		cursor->failed = true;
		return;
	}
	memcpy(record, cursor->next, size);
	cursor->next += size;
}

static const char *take_string(struct cursor *cursor)
{
	const char *string = cursor->next, *end = memchr(string, 0, cursor->end - string);

	if (!end) {
		cursor->failed = true;
		return "";
	}
	cursor->next = end + 1;
	return string;
}

static struct model_location take_location(struct cursor *cursor)
{
	struct wire_location place;
	struct model_location location;

	take(cursor, &place, sizeof(place));
	location.address = place.address;
	location.file_offset = place.file_offset;
	location.line = (unsigned int)place.line;
	location.function = take_string(cursor);
	location.module = take_string(cursor);
	location.file = take_string(cursor);
	return location;
}

static bool are_plausible(const uint64_t counts[MODEL_COUNTS])
{
	for (int i = 0; i < MODEL_COUNTS; i++)
		if (counts[i] > MAX_COUNT)
			return false;
	return true;
}

/* The take_*() of records only count while the report has no array to put them in. */
static void take_frame(struct model_report *report, struct cursor *cursor, int pid, size_t first)
{
	struct wire_frame record;

	take(cursor, &record, sizeof(record));

	struct model_frame frame = {.pid = pid, .location = take_location(cursor)};

	if (record.caller > report->frame_count - first || !are_plausible(record.counts)) {
		cursor->failed = true;
	} else if (report->frames) {
		frame.caller = record.caller ? &report->frames[first + record.caller - 1] : NULL;
		memcpy(frame.counts, record.counts, sizeof(frame.counts));
		report->frames[report->frame_count] = frame;
	}
	report->frame_count++;
}

static void take_line(struct model_report *report, struct cursor *cursor, int pid)
{
	struct wire_line record;

	take(cursor, &record, sizeof(record));

	const char *mapping = take_string(cursor);

	cursor->failed |= record.address % LINE_SIZE != 0;
	if (report->lines)
		report->lines[report->line_count] = (struct model_line){
			.pid = pid,
			.address = record.address,
			.mapping = mapping,
			.accesses = &report->storage->accesses[report->storage->access_count],
		};
	report->line_count++;
}

static void take_access(struct model_report *report, struct cursor *cursor)
{
	struct model_storage *storage = report->storage;
	struct wire_access record;

	take(cursor, &record, sizeof(record));

	const char *symbol = take_string(cursor);
	struct model_location location = take_location(cursor);

	cursor->failed |= record.offset >= LINE_SIZE || record.size > LINE_SIZE ||
			  record.reads > MAX_COUNT || record.writes > MAX_COUNT;
	if (report->lines) {
		storage->accesses[storage->access_count] = (struct model_access){
			.tid = record.tid,
			.offset = record.offset,
			.size = record.size,
			.symbol = symbol,
			.symbol_offset = record.symbol_offset,
			.reads = record.reads,
			.writes = record.writes,
			.location = location,
		};
		report->lines[report->line_count - 1].access_count++;
		report->lines[report->line_count - 1].writes += record.writes;
	}
	storage->access_count++;
}

static int take_details(struct model_report *report)
{
	struct model_storage *storage = report->storage;

	report->frame_count = report->line_count = storage->access_count = 0;
	for (size_t i = 0; i < storage->file_count; i++) {
		const struct details *file = &storage->files[i];
		struct cursor cursor = {file->data, file->data + file->size, false};
		size_t first_frame = report->frame_count, first_line = report->line_count;

		while (cursor.next < cursor.end) {
			char kind = *cursor.next++;

			if (kind == WIRE_FRAME)
				take_frame(report, &cursor, file->pid, first_frame);
			else if (kind == WIRE_LINE)
				take_line(report, &cursor, file->pid);
			else if (kind == WIRE_ACCESS && report->line_count > first_line)
				take_access(report, &cursor);
			else
				cursor.failed = true;
			if (cursor.failed)
				return -EBADMSG;
		}
	}
	return 0;
}

static int compare_numbers(uint64_t a, uint64_t b)
{
	return (a > b) - (a < b);
}

static int compare_lines(const void *left, const void *right)
{
	const struct model_line *a = left, *b = right;

	return a->writes != b->writes ? compare_numbers(b->writes, a->writes)
				      : compare_numbers(a->address, b->address);
}

/* In two passes, so that the arrays never move and can point into each other. */
static int unpack_details(struct model_report *report)
{
	struct model_storage *storage = report->storage;
	int result = take_details(report);

	if (result)
		return result;
	report->frames = calloc(report->frame_count + 1, sizeof(*report->frames));
	report->lines = calloc(report->line_count + 1, sizeof(*report->lines));
	storage->accesses = calloc(storage->access_count + 1, sizeof(*storage->accesses));
	if (!report->frames || !report->lines || !storage->accesses)
		return -ENOMEM;
	result = take_details(report);
	qsort(report->lines, report->line_count, sizeof(*report->lines), compare_lines);
	return result;
}

/*
 * Main memory may be a third faster or half as slow again. The L3 may be a quarter faster, or so
 * crowded by neighbours that a sixth of its hits go to memory, which doubles their cost.
 */
static void add_memory_bounds(struct model_thread *thread, const struct wire_thread *record)
{
	uint64_t slots = record->counts[MODEL_MEMORY_BOUND];

	thread->memory_bound_low +=
		slots - min_u64(slots, record->l3_bound / 4 + record->dram_bound / 3);
	thread->memory_bound_high += slots + record->l3_bound + record->dram_bound / 2;
}

/* The report has room for one more thread. Those of the same process are its last. */
static int add_thread(struct model_report *report, const struct wire_thread *record, bool execed)
{
	struct model_thread *thread = &report->threads[report->thread_count];

	/* A hole: the thread could not open the file, as when the program is out of descriptors. */
	if (!record->magic) {
		report->incomplete = true;
		return 0;
	}
	if (record->magic != WIRE_MAGIC || record->pid <= 0 || record->tid <= 0 ||
	    !are_plausible(record->counts) || record->l3_bound > MAX_COUNT ||
	    record->dram_bound > MAX_COUNT)
		return -EBADMSG;

	*thread = (struct model_thread){.pid = record->pid, .tid = record->tid};
	for (size_t i = report->thread_count;
	     execed && i-- && report->threads[i].pid == record->pid;)
		if (report->threads[i].tid == record->tid)
			thread = &report->threads[i];
	report->thread_count += thread == &report->threads[report->thread_count];

	memcpy(thread->name, record->name, sizeof(thread->name) - 1);
	for (int i = 0; i < MODEL_COUNTS; i++)
		thread->counts[i] += record->counts[i];
	add_memory_bounds(thread, record);
	report->avx512 |= (record->flags & WIRE_AVX512) != 0;
	report->unknown_instruction |= (record->flags & WIRE_UNKNOWN_INSTRUCTION) != 0;
	report->incomplete |= (record->flags & WIRE_RUNNING) != 0;
	return 0;
}

static int read_threads(struct model_report *report, const char *path)
{
	struct wire_thread record;
	char *data = NULL;
	size_t size = 0;
	int result = model_read_file(path, &data, &size);

	if (result)
		return result;

	size_t count = size / sizeof(record);
	struct model_thread *threads =
		reallocarray(report->threads, report->thread_count + count + 1, sizeof(*threads));

	if (threads)
		report->threads = threads;
	result = !threads ? -ENOMEM : size % sizeof(record) ? -EBADMSG : 0;
	/* Only an image's first thread can have come through an exec. */
	for (size_t i = 0; !result && i < count; i++) {
		memcpy(&record, data + i * sizeof(record), sizeof(record));
		result = add_thread(report, &record, i == 0);
	}
	free(data);
	return result;
}

static int read_details(struct model_storage *storage, const char *path, int pid)
{
	struct details *files =
		reallocarray(storage->files, storage->file_count + 1, sizeof(*files));

	if (!files)
		return -ENOMEM;
	storage->files = files;

	struct details *file = &files[storage->file_count++];

	*file = (struct details){.pid = pid};
	return model_read_file(path, &file->data, &file->size);
}

static int read_entry(struct model_report *report, const char *folder, const char *name)
{
	const char *dot = strrchr(name, '.');
	char path[PATH_MAX];
	int result = model_path(path, folder, name);

	if (result || !dot)
		return result;
	if (!strcmp(dot + 1, WIRE_THREADS_SUFFIX))
		return read_threads(report, path);
	if (!strcmp(dot + 1, WIRE_DETAILS_SUFFIX))
		return read_details(report->storage, path, (int)strtol(name, NULL, 10));
	return 0;
}

static int compare_threads(const void *left, const void *right)
{
	const struct model_thread *a = left, *b = right;

	return a->pid != b->pid ? a->pid - b->pid : a->tid - b->tid;
}

int model_report_read(struct model_report *report, const char *report_folder)
{
	struct dirent **entries;
	/* In the order of their numbers, which puts the images of a process together and in turn.
	 */
	int count = scandir(report_folder, &entries, NULL, versionsort);

	*report = (struct model_report){0};
	if (count < 0)
		return -errno;
	report->storage = calloc(1, sizeof(*report->storage));

	int result = report->storage ? 0 : -ENOMEM;

	for (int i = 0; i < count; i++) {
		if (!result)
			result = read_entry(report, report_folder, entries[i]->d_name);
		free(entries[i]);
	}
	free(entries);
	if (!result)
		result = report->thread_count ? unpack_details(report) : -ENODATA;
	if (result)
		model_report_free(report);
	else
		qsort(report->threads, report->thread_count, sizeof(*report->threads),
		      compare_threads);
	return result;
}

void model_report_free(struct model_report *report)
{
	struct model_storage *storage = report->storage;

	if (storage) {
		for (size_t i = 0; i < storage->file_count; i++)
			free(storage->files[i].data);
		free(storage->files);
		free(storage->accesses);
	}
	free(storage);
	free(report->threads);
	free(report->frames);
	free(report->lines);
	*report = (struct model_report){0};
}
