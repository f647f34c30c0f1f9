#include "monit/includes.h"

#include <fnmatch.h>
#include <sys/stat.h>

#include "base/io.h"
#include "base/text.h"
#include "monit/lexer.h"

/* Of directories and names, in all globs together. glob() has no such bound, so it is not used. */
#define EXAMINED_MAX 100000
#define TOKENS_MAX 500000
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

typedef struct Reader {
	Arena *arena;
	Error *error;
	const char *directory; /* of the first file */
	Tokens tokens;
	Statements *skipped;
	size_t size;
	size_t n_files;
	size_t n_examined;
	struct stat open_files[MONIT_DEPTH_MAX + 1];
	size_t depth;
} Reader;

static int read_tokens(Reader *reader, const char *path, Where included_at);

static int refuse_file(Reader *reader, const char *path, Where included_at, int code) {
	const char *place =
		included_at.file ? arena_format(reader->arena, "%s:%u: ", included_at.file, included_at.line)
				 : "";

	if (code == -EFBIG)
		return error_set(reader->error, -EINVAL, "%swith %s, the files are larger than 4 MiB", place,
				 path);
	return error_set(reader->error, code == -EINVAL ? -EIO : code, "%scannot read %s: %s", place, path,
			 code == -EBADFD ? "it is not a regular file" : errno_text(code));
}

static void skip(Reader *reader, const Token *pattern, const char *reason) {
	Statement *statement = ARENA_PUSH(reader->arena, *reader->skipped);

	*statement = (Statement){ .kind = STATEMENT_INCLUDE,
				  .at = pattern->at,
				  .position = reader->tokens.count,
				  .text = arena_format(reader->arena, "include %s", pattern->text) };
	strings_add_in(reader->arena, &statement->reasons, reason);
}

/* Adds what one component of a glob stands for in a directory. */
static int match_component(Reader *reader, const char *directory, const char *component, Where at,
			   Strings *paths) {
	AUTO(strings_clear) Strings names = {};
	bool is_pattern = strpbrk(component, "*?[");

	int r = is_pattern ? list_directory(*directory ? directory : "/", &names) : 0;
	if (r < 0 && r != -ENOENT && r != -ENOTDIR)
		return refuse_file(reader, directory, at, r);
	if (!is_pattern)
		strings_add(&names, component);
	reader->n_examined += names.count + 1;
	if (reader->n_examined > EXAMINED_MAX)
		return monit_syntax_error(reader->error, at, "the includes search more than 100,000 names");

	FOR_EACH (name, names)
		if (!is_pattern || fnmatch(component, *name, FNM_PERIOD) == 0)
			strings_take(paths, xformat("%s/%s", directory, *name));
	return 0;
}

static int expand_glob(Reader *reader, const Token *pattern, Strings *ret) {
	AUTO(strings_clear) Strings paths = {};
	AUTO_FREE char *copy = xstrdup(pattern->text);
	char *rest = copy;

	strings_add(&paths, copy[0] == '/' ? "" : reader->directory);
	for (const char *component; (component = strsep(&rest, "/"));) {
		if (!*component)
			continue;

		AUTO(strings_clear) Strings parents = MOVE(paths);
		FOR_EACH (parent, parents) {
			int r = match_component(reader, *parent, component, pattern->at, &paths);
			if (r < 0)
				return r;
		}
	}
	*ret = MOVE(paths);
	return 0;
}

static bool is_open(const Reader *reader, const struct stat *status) {
	for (size_t i = 0; i < reader->depth; i++)
		if (reader->open_files[i].st_dev == status->st_dev &&
		    reader->open_files[i].st_ino == status->st_ino)
			return true;
	return false;
}

/* Returns 1, or 0 for what Monit passes over in silence. */
static int include_file(Reader *reader, const Token *pattern, const char *path) {
	struct stat status;

	if (ends_with(path, "~"))
		return 0;
	if (stat(path, &status) < 0) {
		if (errno != ENOENT && errno != ENOTDIR)
			return refuse_file(reader, path, pattern->at, -errno);
		if (lstat(path, &status) < 0)
			return 0;
		skip(reader, pattern, arena_format(reader->arena, "%s is a link to nothing", path));
		return 1;
	}
	if (S_ISDIR(status.st_mode))
		return 0;
	if (is_open(reader, &status)) {
		skip(reader, pattern, arena_format(reader->arena, "%s would include itself", path));
		return 1;
	}
	if (reader->depth > MONIT_DEPTH_MAX)
		return monit_syntax_error(reader->error, pattern->at,
					  "includes are nested more than 16 deep");
	if (++reader->n_files > MONIT_FILES_MAX)
		return monit_syntax_error(reader->error, pattern->at, "more than 1,024 files are included");

	int r = read_tokens(reader, arena_strdup(reader->arena, path), pattern->at);
	return r < 0 ? r : 1;
}

static int include(Reader *reader, Lexer *lexer, Where at) {
	AUTO(strings_clear) Strings paths = {};
	bool has_found = false;
	Token pattern;

	int r = lexer_next(lexer, &pattern, reader->error);
	if (r == 0 || (r > 0 && pattern.kind != TOKEN_WORD && pattern.kind != TOKEN_STRING))
		return monit_syntax_error(reader->error, at, "'include' needs a path");
	if (r < 0 || (r = expand_glob(reader, &pattern, &paths)) < 0)
		return r;

	FOR_EACH (path, paths) {
		r = include_file(reader, &pattern, *path);
		if (r < 0)
			return r;
		has_found |= r > 0;
	}
	if (!has_found)
		skip(reader, &pattern, "no file matches");
	return 0;
}

static int load_file(Reader *reader, const char *path, Where included_at, Buffer *content) {
	int r = stat(path, &reader->open_files[reader->depth]) < 0
			? -errno
			: read_foreign_file(path, MONIT_SIZE_MAX - reader->size, content);
	if (r < 0)
		return refuse_file(reader, path, included_at, r);
	reader->size += content->size;

	/* Or the first comment would hide all of a file whose lines end in CR alone. */
	if (!strchr(buffer_text(content), '\n'))
		for (size_t i = 0; i < content->size; i++)
			content->data[i] = content->data[i] == '\r' ? '\n' : content->data[i];

	const char *text = buffer_text(content);
	if (strlen(text) == content->size)
		return 0;

	Where at = { path, 1 };
	for (; *text; text++)
		at.line += *text == '\n';
	return monit_syntax_error(reader->error, at,
				  "there is a NUL byte; if the file is UTF-16, save it as UTF-8");
}

static int read_tokens(Reader *reader, const char *path, Where included_at) {
	AUTO(buffer_clear) Buffer content = {};
	Token token;

	int r = load_file(reader, path, included_at, &content);
	if (r < 0)
		return r;

	const char *text = buffer_text(&content);
	Lexer lexer = { reader->arena, after_prefix(text, BYTE_ORDER_MARK) ?: text, { path, 1 } };
	reader->depth++;
	while (r >= 0 && (r = lexer_next(&lexer, &token, reader->error)) > 0) {
		if (token_is(&token, "include") && !token.is_glued)
			r = include(reader, &lexer, token.at);
		else if (reader->tokens.count == TOKENS_MAX)
			r = monit_syntax_error(reader->error, token.at, "there are more than 500,000 words");
		else
			*ARENA_PUSH(reader->arena, reader->tokens) = token;
	}
	reader->depth--;
	return r;
}

int monit_read(Arena *arena, const char *path, Tokens *ret, Statements *skipped, Error *error) {
	AUTO_FREE char *directory = path_directory(path);
	Reader reader = { .arena = arena, .error = error, .directory = directory, .skipped = skipped };

	int r = read_tokens(&reader, arena_strdup(arena, path), (Where){});
	if (r < 0)
		return r;
	*ret = reader.tokens;
	return 0;
}
