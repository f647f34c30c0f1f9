#include "setup/callings.h"

#include "base/text.h"

static const char *const shells[] = { "ash",  "bash", "csh",  "dash", "fish", "ksh",
				      "mksh", "sh",   "tcsh", "zsh",  NULL };

static const char *const wrappers[] = {
	"cargo",
	"catatonit",
	"daemon",
	"doas",
	"dumb-init",
	"env",
	"flock",
	"go",
	"nice",
	"nohup",
	"runsv",
	"runuser",
	"s6-supervise",
	"screen",
	"setpriv",
	"setsid",
	"start-stop-daemon",
	"stdbuf",
	"su",
	"sudo",
	"supervise-daemon",
	"time",
	"timeout",
	"tini",
	"tmux",
	"uv",
	NULL,
};

/* These run on an interpreter, and give themselves a title such as "npm start". */
static const char *const scripted_wrappers[] = { "npm", "npx", "pnpm", "yarn", NULL };

static const char *const helpers[] = {
	"awk",        "cat", "coreutils", "gawk",   "grep",        "inotifywait", "logger", "mawk",
	"rotatelogs", "sed", "sleep",     "svlogd", "systemd-cat", "tail",        "tee",    NULL,
};

/* Each may be followed by a version. */
static const char *const interpreters[] = {
	"beam.smp", "bun",  "deno", "dotnet", "java",   "lua",  "mono", "node",
	"nodejs",   "perl", "php",  "pypy",   "python", "ruby", NULL,
};

static const char *const inits[] = { "init", "openrc-init", "runit", "s6-svscan", "systemd", NULL };
static const char *const sermo[] = { "sermo-helper", "sermo-web", "sermoctl", "sermod", NULL };

/* "python" for "python3.11". */
static bool is_in_any_version(const char *const *table, const char *name) {
	AUTO_FREE char *stem = xstrndup(name, strcspn(name, "0123456789"));

	return table_index(table, stem) >= 0 &&
	       !name[strlen(stem) + strspn(name + strlen(stem), "0123456789.")];
}

static bool is_titled(const char *const *table, const char *title) {
	AUTO_FREE char *word = xstrndup(title, strcspn(title, " :"));

	return table_index(table, word) >= 0;
}

static bool has_operand(const Strings *arguments) {
	for (size_t i = 1; i < arguments->count; i++)
		if (arguments->items[i][0] != '-')
			return true;
	return false;
}

static Calling calling_by_name(const Resident *resident) {
	AUTO(strings_clear) Strings arguments = {};
	const char *name = basename(resident->exe ?: "");
	bool is_unknown = !*name || streq(name, "busybox");

	if (is_unknown || table_index(shells, name) >= 0)
		proc_read_arguments(resident_pid(resident), &arguments);
	if (is_unknown)
		name = arguments.count > 0 ? basename(arguments.items[0]) : resident->name;
	/* As a login shell has. */
	name += *name == '-';

	if (table_index(sermo, name) >= 0)
		return CALLING_SERMO;
	if (resident_pid(resident) == 1 && table_index(inits, name) >= 0)
		return CALLING_INIT;
	if (table_index(shells, name) >= 0)
		return has_operand(&arguments) ? CALLING_LAUNCHER : CALLING_PROMPT;
	if (table_index(wrappers, name) >= 0 || is_titled(scripted_wrappers, resident->name))
		return CALLING_LAUNCHER;
	if (table_index(helpers, name) >= 0)
		return CALLING_HELPER;
	return is_in_any_version(interpreters, name) ? CALLING_INTERPRETER : CALLING_PROGRAM;
}

Calling calling_of(const Resident *resident) {
	Calling calling = calling_by_name(resident);
	bool only_waits =
		calling == CALLING_LAUNCHER || calling == CALLING_PROMPT || calling == CALLING_HELPER;

	/* In a container. Its children are whatever has been orphaned. */
	return resident_pid(resident) == 1 && only_waits ? CALLING_INIT : calling;
}
