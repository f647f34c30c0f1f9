#include "setup/filter.h"

#include "base/io.h"
#include "base/text.h"

/* From the head up to the outermost launcher, and then NULL. */
static const Resident *next_in_chain(const Program *program, const Resident *resident) {
	return program->launcher && resident != program->launcher ? resident->parent : NULL;
}

/* By its spelling alone, since a look at a stranger's path could hang. */
static bool path_lies_in(const char *path, const char *cwd, const char *directory) {
	AUTO_FREE char *base = xstrdup(path[0] == '/' ? "/" : cwd);

	if (!base || !*path)
		return false;
	for (const char *rest; (rest = after_prefix(path, "../")); path = rest)
		replace_string(&base, path_directory(base));

	AUTO_FREE char *whole = xformat("%s/%s", base, path);
	AUTO_FREE char *normal = path_normalize(whole);
	return normal && path_is_within(normal, directory);
}

/* The path may follow "--config=", or be one word of a title that the process gave itself. */
static bool argument_lies_in(const char *argument, const char *cwd, const char *directory) {
	AUTO_FREE char *words = xstrdup(argument);
	const char *equals = strchr(argument, '=');
	char *rest = words;

	for (const char *word; (word = strsep(&rest, " ="));)
		if (word[0] == '/' && path_lies_in(word, cwd, directory))
			return true;
	return path_lies_in(argument, cwd, directory) || (equals && path_lies_in(equals + 1, cwd, directory));
}

static bool process_lies_in(pid_t pid, const char *directory) {
	AUTO(strings_clear) Strings arguments = {};
	AUTO_FREE char *cwd = NULL;

	if (proc_read_link(pid, "cwd", &cwd) >= 0 && path_is_within(cwd, directory))
		return true;
	proc_read_arguments(pid, &arguments);
	FOR_EACH (argument, arguments)
		if (argument_lies_in(*argument, cwd, directory))
			return true;
	return false;
}

bool program_lies_in(const Program *program, const char *directory) {
	for (const Resident *resident = program->head; resident; resident = next_in_chain(program, resident))
		if (process_lies_in(resident_pid(resident), directory))
			return true;
	return false;
}

bool program_mentions(const Program *program, const char *term) {
	for (const Resident *resident = program->head; resident;
	     resident = next_in_chain(program, resident)) {
		AUTO(strings_clear) Strings arguments = {};

		proc_read_arguments(resident_pid(resident), &arguments);
		AUTO_FREE char *line = strings_join(&arguments, " ");
		if (strstr(line, term) || strstr(resident->exe ?: "", term))
			return true;
	}
	return strstr(program->unit ?: "", term);
}
