#include "dropin/output.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/io.h"
#include "base/text.h"

/* systemd passes over a file that has no unit's name. */
#define LIST_NAME "sermo.list"

void output_clear(Output *output) {
	hashmap_clear(&output->by_name);
	FOR_EACH (file, *output) {
		free((*file)->name);
		buffer_clear(&(*file)->text);
		free(*file);
	}
	free(output->items);
	*output = (Output){};
}

OutputFile *output_file(Output *output, const char *name) {
	OutputFile *file = hashmap_get(&output->by_name, name);

	if (file)
		return file;
	file = NEW(OutputFile);
	file->name = xstrdup(name);
	hashmap_set(&output->by_name, file->name, file);
	*PUSH(*output) = file;
	return file;
}

void output_finish(Output *output) {
	Buffer list = {};

	FOR_EACH (file, *output)
		buffer_printf(&list, "%s\n", (*file)->name);
	if (list.size > 0)
		output_file(output, LIST_NAME)->text = list;
}

static int create(const OutputFile *file, const char *path) {
	if (file->is_link)
		return symlink(buffer_text(&file->text), path) < 0 && errno != EEXIST ? -errno : 0;

	AUTO_CLOSE int fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC | O_NOFOLLOW, 0644);
	return fd < 0 ? -errno : write_all(fd, buffer_text(&file->text), file->text.size);
}

int output_write_file(const OutputFile *file, const char *directory, Error *error) {
	AUTO_FREE char *path = xformat("%s/%s", directory, file->name);
	AUTO_FREE char *parent = path_directory(path);

	if (strchr(file->name, '/') && mkdir(parent, 0755) < 0 && errno != EEXIST)
		return error_set_errno(error, -errno, "cannot create %s", parent);
	int r = create(file, path);
	if (r >= 0)
		return 0;
	/* Half a unit could mean something else. */
	unlink(path);
	return error_set_errno(error, r, "cannot write %s", path);
}

static bool is_in_place(const OutputFile *file, const char *directory) {
	AUTO_FREE char *path = xformat("%s/%s", directory, file->name);
	AUTO(buffer_clear) Buffer content = {};
	struct stat status;

	if (file->is_link)
		return lstat(path, &status) == 0;
	return read_file(path, file->text.size, &content) >= 0 &&
	       streq(buffer_text(&content), buffer_text(&file->text));
}

bool output_is_in_place(const Output *output, const char *directory, Strings *ret_missing) {
	AUTO_FREE char *list = xformat("%s/" LIST_NAME, directory);
	bool same = output->count > 0 || access(list, F_OK) < 0;

	FOR_EACH (file, *output) {
		if (is_in_place(*file, directory))
			continue;
		same = false;
		if (ret_missing && !(*file)->is_link && !streq((*file)->name, LIST_NAME))
			strings_add(ret_missing, (*file)->name);
	}
	return same;
}
