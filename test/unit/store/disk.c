#include "disk.h"

#include <fcntl.h>
#include <unistd.h>

#include "base/io.h"
#include "fixture.h"

#define SECTOR 512

typedef struct File {
	const char *name;
	sqlite3_io_methods methods;
	const sqlite3_io_methods *real;
	bool exists;
	Buffer synced;
	Buffer written;
} File;

Disk disk;

static File files[] = { { DATABASE_FILE }, { DATABASE_FILE "-wal" }, { DATABASE_FILE "-journal" } };
static sqlite3_vfs vfs;
static sqlite3_vfs *real_vfs;
static const char *watched;

static File *find(const char *path) {
	const char *name = path ? after_prefix(path, watched) : NULL;

	for (size_t i = 0; i < COUNT(files); i++)
		if (streq(name, files[i].name))
			return &files[i];
	return NULL;
}

static void resize(Buffer *buffer, size_t size) {
	AUTO_FREE char *zeros = xcalloc(size + 1, 1);

	if (size > buffer->size)
		buffer_append(buffer, zeros, size - buffer->size);
	else if (size < buffer->size)
		buffer_truncate(buffer, size);
}

static File *about_to_change(sqlite3_file *handle) {
	if (disk.before_change)
		disk.before_change();
	return handle ? CONTAINER_OF(handle->pMethods, File, methods) : NULL;
}

static int on_write(sqlite3_file *handle, const void *data, int size, sqlite3_int64 offset) {
	File *file = about_to_change(handle);

	if (disk.broken)
		return SQLITE_IOERR_WRITE;
	if ((size_t)(offset + size) > file->written.size)
		resize(&file->written, offset + size);
	memcpy(file->written.data + offset, data, size);
	return file->real->xWrite(handle, data, size, offset);
}

static int on_truncate(sqlite3_file *handle, sqlite3_int64 size) {
	File *file = about_to_change(handle);

	resize(&file->written, size);
	return file->real->xTruncate(handle, size);
}

static int on_sync(sqlite3_file *handle, int flags) {
	File *file = about_to_change(handle);

	buffer_clear(&file->synced);
	buffer_append(&file->synced, buffer_text(&file->written), file->written.size);
	return SQLITE_OK;
}

static int skip_sync(sqlite3_file *handle, int flags) {
	return SQLITE_OK;
}

static int on_open(sqlite3_vfs *self, const char *path, sqlite3_file *handle, int flags, int *ret_flags) {
	/* SQLite has one table of methods for databases, and one for their logs. */
	static File elsewhere[2];
	File *file = find(path);
	int code = real_vfs->xOpen(real_vfs, path, handle, flags, ret_flags);

	if (code != SQLITE_OK)
		return code;
	File *layer = file ?: &elsewhere[!(flags & SQLITE_OPEN_MAIN_DB)];
	layer->exists = true;
	layer->real = handle->pMethods;
	layer->methods = *handle->pMethods;
	layer->methods.xSync = file ? on_sync : skip_sync;
	if (file) {
		layer->methods.xWrite = on_write;
		layer->methods.xTruncate = on_truncate;
	}
	handle->pMethods = &layer->methods;
	return SQLITE_OK;
}

static void forget(File *file) {
	file->exists = false;
	buffer_clear(&file->synced);
	buffer_clear(&file->written);
}

static int on_delete(sqlite3_vfs *self, const char *path, int sync_directory) {
	File *file = find(path);

	if (file) {
		about_to_change(NULL);
		forget(file);
	}
	return real_vfs->xDelete(real_vfs, path, false);
}

void disk_install(void) {
	watched = FORMAT("%s/", test_path("state"));
	real_vfs = sqlite3_vfs_find(NULL);
	vfs = *real_vfs;
	vfs.zName = "disk";
	vfs.xOpen = on_open;
	vfs.xDelete = on_delete;
	cr_assert_eq(sqlite3_vfs_register(&vfs, true), SQLITE_OK);
}

void disk_remove(void) {
	close_store();
	sqlite3_vfs_unregister(&vfs);
	for (size_t i = 0; i < COUNT(files); i++)
		forget(&files[i]);
}

/* A disk writes sectors in any order. The choice is the same in every run. */
static void write_remains(const File *file, int fd, unsigned percent_surviving) {
	static uint64_t dice;
	AUTO(buffer_clear) Buffer remains = {};

	buffer_append(&remains, buffer_text(&file->synced), file->synced.size);
	if (percent_surviving > 0)
		resize(&remains, file->written.size);
	for (size_t at = 0; at < MIN(remains.size, file->written.size); at += SECTOR) {
		dice = hash_bytes(&at, sizeof at, dice);
		if ((dice >> 32) % 100 < percent_surviving)
			memcpy(remains.data + at, file->written.data + at, MIN(SECTOR, remains.size - at));
	}
	if (write_all(fd, remains.data, remains.size) < 0)
		abort();
}

void disk_cut_power(const char *directory, unsigned percent_surviving) {
	make_directories(directory, 0700);
	for (size_t i = 0; i < COUNT(files); i++) {
		AUTO_FREE char *path = xformat("%s/%s", directory, files[i].name);

		unlink(path);
		if (!files[i].exists)
			continue;
		AUTO_CLOSE int fd = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
		write_remains(&files[i], fd, percent_surviving);
	}
}
