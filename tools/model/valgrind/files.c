// SPDX-License-Identifier: GPL-2.0-or-later
/* Reads and writes the report folder. No file stays open, where the program could come across it.
 */
#include "tool.h"

#include <pub_tool_libcfile.h>
#include <pub_tool_libcproc.h>

#define FILE_MODE 0600

struct path {
	HChar text[VKI_PATH_MAX];
};

static UInt image;

static struct {
	Int fd;
	bool failed;
	SizeT used;
	UChar bytes[1 << 16];
} output;

static const HChar *shared_path(struct path *path, const HChar *name)
{
	VG_(snprintf)(path->text, sizeof(path->text), "%s/%s", options.report_folder, name);
	return path->text;
}

static const HChar *own_path(struct path *path, const HChar *suffix)
{
	HChar name[64];

	VG_(snprintf)(name, sizeof(name), "%d.%u.%s", VG_(getpid)(), image, suffix);
	return shared_path(path, name);
}

static void write_at(const HChar *path, Int flags, Off64T offset, const void *data, Int size)
{
	Int fd = VG_(fd_open)(path, VKI_O_WRONLY | flags, FILE_MODE);

	if (fd < 0)
		return;
	VG_(lseek)(fd, offset, VKI_SEEK_SET);
	VG_(write)(fd, data, size);
	VG_(close)(fd);
}

bool files_read_core(struct model_core *core)
{
	struct path path;
	Int fd = VG_(fd_open)(shared_path(&path, WIRE_CORE_FILE), VKI_O_RDONLY, 0);
	UChar extra;

	if (fd < 0)
		return false;

	bool fits =
		VG_(read)(fd, core, sizeof(*core)) == sizeof(*core) && !VG_(read)(fd, &extra, 1);

	VG_(close)(fd);
	return fits;
}

static bool exists(const HChar *path)
{
	struct vg_stat status;

	return !sr_isError(VG_(stat)(path, &status));
}

void files_claim(void)
{
	struct path path;

	image = 0;
	while (exists(own_path(&path, WIRE_THREADS_SUFFIX)))
		image++;
}

bool files_folder_exists(void)
{
	struct path path;

	return exists(shared_path(&path, WIRE_CORE_FILE));
}

void files_hide_log(void)
{
	struct path path;
	struct vg_stat log, file;
	HChar name[32];

	VG_(snprintf)(name, sizeof(name), "%d.log", VG_(getpid)());
	if (sr_isError(VG_(stat)(shared_path(&path, name), &log)))
		return;
	/* It took the lowest free descriptor, so no free one comes before it. */
	for (Int fd = 0; VG_(fstat)(fd, &file) == 0; fd++) {
		if (file.dev == log.dev && file.ino == log.ino) {
			VG_(close)(fd);
			return;
		}
	}
}

void files_add_progress(void)
{
	struct path path;

	write_at(shared_path(&path, WIRE_PROGRESS_FILE), VKI_O_CREAT | VKI_O_APPEND, 0, ".", 1);
}

void files_write_thread(UInt index, const struct wire_thread *record)
{
	struct path path;

	write_at(own_path(&path, WIRE_THREADS_SUFFIX), VKI_O_CREAT, index * (Off64T)sizeof(*record),
		 record, sizeof(*record));
}

static void flush_output(void)
{
	if (VG_(write)(output.fd, output.bytes, (Int)output.used) != (Int)output.used)
		output.failed = true;
	output.used = 0;
}

void files_put(const void *data, SizeT size)
{
	for (const UChar *byte = data; size--; byte++) {
		if (output.used == sizeof(output.bytes))
			flush_output();
		output.bytes[output.used++] = *byte;
	}
}

void files_put_record(enum wire_kind kind, const void *record, SizeT size)
{
	UChar byte = kind;

	files_put(&byte, 1);
	files_put(record, size);
}

void files_put_string(const HChar *string)
{
	files_put(string, VG_(strlen)(string) + 1);
}

void files_write_details(void (*write)(void))
{
	struct path draft, final;

	output.fd = VG_(fd_open)(own_path(&draft, "draft"),
				 VKI_O_WRONLY | VKI_O_CREAT | VKI_O_TRUNC, FILE_MODE);
	if (output.fd < 0)
		return;
	output.failed = false;
	write();
	flush_output();
	VG_(close)(output.fd);
	if (!output.failed)
		VG_(rename)(draft.text, own_path(&final, WIRE_DETAILS_SUFFIX));
}
