#include "openrc/layout.h"

#include <sys/stat.h>

#include "base/io.h"
#include "base/text.h"

#define LINE_SIZE_MAX 4096

static const char *layout_root = "";

void openrc_set_root(const char *root) {
	layout_root = root;
}

PRINTF_LIKE(1, 0) static char *format_path(const char *format, va_list arguments) {
	AUTO_FREE char *path = xvformat(format, arguments);
	return xformat("%s%s", layout_root, path);
}

char *openrc_path(const char *format, ...) {
	va_list arguments;

	va_start(arguments, format);
	char *path = format_path(format, arguments);
	va_end(arguments);
	return path;
}

usec_t openrc_written_at(const char *format, ...) {
	struct stat status;
	va_list arguments;

	va_start(arguments, format);
	AUTO_FREE char *path = format_path(format, arguments);
	va_end(arguments);
	if (lstat(path, &status) < 0)
		return 0;
	return MAX(status.st_mtim.tv_sec * SECOND + status.st_mtim.tv_nsec / 1000, 1);
}

char *openrc_read_line(const char *format, ...) {
	AUTO(buffer_clear) Buffer content = {};
	va_list arguments;

	va_start(arguments, format);
	AUTO_FREE char *path = format_path(format, arguments);
	va_end(arguments);
	if (read_file(path, LINE_SIZE_MAX, &content) < 0)
		return NULL;
	return xstrndup(buffer_text(&content), strcspn(buffer_text(&content), "\n"));
}
