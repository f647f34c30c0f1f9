#include "config/source.h"

#include <fcntl.h>
#include <sys/stat.h>

#include "base/error.h"
#include "base/io.h"
#include "base/text.h"
#include "config/yaml.h"

#define DIRECTORY_DEPTH_MAX 16

#define report(source, path, ...)                                                                            \
	issues_add((source)->issues, SEVERITY_ERROR, "global", (Where){ .file = (path) }, __VA_ARGS__)

static bool only_root_writes(const Source *source, const char *path, const struct stat *status,
			     bool is_parent) {
	/* In a sticky directory such as /tmp, nobody else can replace an entry that root owns. */
	bool sticky = is_parent && (status->st_mode & S_ISVTX);

	if (status->st_uid != 0)
		report(source, path,
		       "refused: it belongs to user %u, who could make Sermo run commands as root; "
		       "run 'chown root' on it",
		       status->st_uid);
	else if ((status->st_mode & (S_IWGRP | S_IWOTH)) && !sticky)
		report(source, path,
		       "refused: users other than root can write it, and so make Sermo run "
		       "commands as root; run 'chmod go-w' on it");
	else
		return true;
	return false;
}

/* Whoever can write a directory above a file can swap the file. */
static bool parents_are_safe(const Source *source, const char *path) {
	AUTO_FREE char *directory = xstrdup(path);

	while (!streq(directory, "/") && !streq(directory, ".")) {
		struct stat status;
		replace_string(&directory, path_directory(directory));
		if (stat(directory, &status) == 0 && !only_root_writes(source, directory, &status, true))
			return false;
	}
	return true;
}

static bool is_safe(const Source *source, const char *path, const struct stat *status) {
	if (!source->root_only)
		return true;

	AUTO_FREE char *target = realpath(path, NULL);
	return only_root_writes(source, path, status, false) && parents_are_safe(source, path) &&
	       (!target || streq(target, path) || parents_are_safe(source, target));
}

int source_read_bytes(const Source *source, const char *path, bool optional, Buffer *content) {
	AUTO_CLOSE int fd = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY | O_NONBLOCK);
	struct stat status;

	if (fd < 0 && errno == ENOENT && optional)
		return 0;
	if (fd < 0 || fstat(fd, &status) < 0) {
		report(source, path, "cannot be read: %s", errno_text(errno));
		return -EIO;
	}
	if (!S_ISREG(status.st_mode)) {
		report(source, path, "is not a regular file");
		return -EBADFD;
	}
	if (!is_safe(source, path, &status))
		return -EPERM;

	int r = (size_t)status.st_size > YAML_SIZE_MAX ? -EFBIG : read_fd(fd, YAML_SIZE_MAX, content);
	if (r < 0) {
		report(source, path, "cannot be read: %s",
		       r == -EFBIG ? "it is larger than 4 MiB" : errno_text(r));
		return r;
	}
	return 1;
}

static int fetch_document(const Source *source, const char *path, bool optional, Buffer *content) {
	FOR_EACH (proposal, source->proposals) {
		if (!proposal->text || !streq(proposal->path, path))
			continue;
		buffer_puts(content, proposal->text);
		return !source->root_only || parents_are_safe(source, path) ? 1 : -EPERM;
	}
	if (!source->replay) {
		int r = source_read_bytes(source, path, optional, content);
		if (r > 0 && source->transcript)
			transcript_add(source->transcript, TRANSCRIPT_FILE, path, content);
		return r;
	}

	const Buffer *kept = transcript_find(source->replay, TRANSCRIPT_FILE, path);
	if (kept)
		buffer_append(content, kept->data, kept->size);
	else if (!optional)
		report(source, path, "was not a part of the last valid configuration");
	return kept ? 1 : optional ? 0 : -ENOENT;
}

static Node *read_document(const Source *source, const char *path, bool optional) {
	AUTO(buffer_clear) Buffer content = {};

	path = arena_strdup(source->arena, path);
	int r = fetch_document(source, path, optional, &content);
	if (r < 0)
		return NULL;
	if (r == 0)
		return node_new(source->arena, NODE_MAP, (Where){ .file = path });

	Node *tree = yaml_parse(source->arena, path, buffer_text(&content), content.size, source->issues);
	const Platform platform = source->platform ? *source->platform : platform_detect();
	if (tree)
		platform_apply(&platform, source->arena, tree);
	if (!tree || tree->kind == NODE_MAP)
		return tree;
	report(source, path, "its 'os' leaves %s, where a mapping is needed", node_kind_name(tree));
	return NULL;
}

Node *source_read(const Source *source, const char *path) {
	return read_document(source, path, false);
}

Node *source_read_optional(const Source *source, const char *path) {
	return read_document(source, path, true);
}

static bool is_yaml_name(const char *name) {
	/* "._" files are what macOS leaves beside a copy; ".#" files are Emacs's locks. */
	bool leftover = after_prefix(name, ".#") || after_prefix(name, "._") || strstr(name, ".dpkg-");
	return !leftover && (ends_with(name, ".yml") || ends_with(name, ".yaml"));
}

static void list_files(const Source *source, const char *directory, unsigned levels, Strings *files) {
	AUTO(strings_clear) Strings names = {};
	AUTO(strings_clear) Strings subdirectories = {};
	struct stat status;

	int r = stat(directory, &status) < 0 ? -errno : list_directory(directory, &names);
	if (r < 0 && r != -ENOENT)
		report(source, directory, "cannot be listed: %s", errno_text(r));
	if (r < 0 || !is_safe(source, directory, &status))
		return;

	FOR_EACH (name, names) {
		AUTO_FREE char *path = xformat("%s/%s", directory, *name);
		/* A link to a directory is not followed, so the walk cannot loop. */
		if (lstat(path, &status) == 0 && S_ISDIR(status.st_mode))
			strings_add(&subdirectories, path);
		else if (is_yaml_name(*name))
			strings_add_in(source->arena, files, path);
	}
	FOR_EACH (subdirectory, subdirectories) {
		if (levels > 1)
			list_files(source, *subdirectory, levels - 1, files);
		else if (levels == 1)
			report(source, *subdirectory, "lies more than %d directories deep",
			       DIRECTORY_DEPTH_MAX);
	}
}

static void apply_proposals(const Source *source, const char *directory, Strings *files) {
	Strings kept = {};

	FOR_EACH (file, *files) {
		bool is_deleted = false;
		FOR_EACH (proposal, source->proposals)
			is_deleted |= !proposal->text && streq(proposal->path, *file);
		if (!is_deleted)
			strings_add_in(source->arena, &kept, *file);
	}
	FOR_EACH (proposal, source->proposals) {
		AUTO_FREE char *parent = path_directory(proposal->path);
		if (proposal->text && streq(parent, directory) && !strings_contains(&kept, proposal->path))
			strings_add_in(source->arena, &kept, proposal->path);
	}
	*files = kept;
}

void source_list(const Source *source, const char *directory, bool recursive, Strings *files) {
	const TranscriptKind kind = recursive ? TRANSCRIPT_TREE : TRANSCRIPT_DIRECTORY;
	const size_t n_before = files->count;
	AUTO(buffer_clear) Buffer listing = {};

	if (source->replay) {
		const Buffer *kept = transcript_find(source->replay, kind, directory);
		for (size_t at = 0; kept && at < kept->size; at += strlen(kept->data + at) + 1)
			strings_add_in(source->arena, files, kept->data + at);
		return;
	}
	list_files(source, directory, recursive ? DIRECTORY_DEPTH_MAX + 1 : 0, files);
	if (source->proposals.count > 0)
		apply_proposals(source, directory, files);
	if (!source->transcript)
		return;
	for (size_t i = n_before; i < files->count; i++)
		buffer_append(&listing, files->items[i], strlen(files->items[i]) + 1);
	transcript_add(source->transcript, kind, directory, &listing);
}
