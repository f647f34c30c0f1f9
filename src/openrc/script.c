#include "openrc/script.h"

#include <sys/stat.h>
#include <unistd.h>

#include "base/io.h"
#include "base/text.h"
#include "openrc/layout.h"

#define SCRIPT_SIZE_MAX ((size_t)256 * 1024)
#define BLANKS " \t"

enum {
	LSB_STATUS_DEAD_WITH_PIDFILE = 1,
	LSB_STATUS_DEAD_WITH_LOCK = 2,
	LSB_STATUS_STOPPED = 3,
	OPENRC_STATUS_CRASHED = 32,
};

/* "reload() {", in a script for openrc-run. */
static bool is_function(const char *line, const char *action) {
	const char *rest = after_prefix(line, action);
	return rest && rest[strspn(rest, BLANKS)] == '(';
}

/* "reload|force-reload)", in the `case` of an LSB script. */
static bool is_case_label(const char *line, const char *action) {
	size_t length = strspn(line, "abcdefghijklmnopqrstuvwxyz-_|\"'" BLANKS);
	AUTO_FREE char *labels = xstrndup(line, line[length] == ')' ? length : 0);
	char *rest = labels;

	for (const char *label; (label = strsep(&rest, "|\"'" BLANKS));)
		if (streq(label, action))
			return true;
	return false;
}

static void parse(char *text, Script *script) {
	const char *interpreter = strsep(&text, "\n") ?: "openrc-run";

	script->is_lsb = !strstr(interpreter, "openrc-run") && !strstr(interpreter, "runscript");
	bool (*offers)(const char *line, const char *action) = script->is_lsb ? is_case_label : is_function;
	for (const char *line; (line = strsep(&text, "\n"));) {
		line += strspn(line, BLANKS);
		script->can_reload |= offers(line, "reload");
		script->has_status |= offers(line, "status");
	}
}

Script script_read(const char *unit, const Script *known) {
	static const char *const directories[] = { SCRIPT_DIR, "/usr/local/etc/init.d" };

	for (size_t i = 0; i < COUNT(directories); i++) {
		AUTO_FREE char *path = openrc_path("%s/%s", directories[i], unit);
		AUTO(buffer_clear) Buffer text = {};
		struct stat status;

		if (stat(path, &status) < 0 || !S_ISREG(status.st_mode) || !(status.st_mode & S_IXUSR))
			continue;
		Script script = { directories[i],
				  status.st_ctim.tv_sec * SECOND + status.st_ctim.tv_nsec / 1000,
				  status.st_size };
		if (script.directory == known->directory && script.changed_at == known->changed_at &&
		    script.size == known->size)
			return *known;
		read_file(path, SCRIPT_SIZE_MAX, &text);
		parse(text.data, &script);
		return script;
	}
	return (Script){};
}

bool script_may_be_asked(void) {
	return geteuid() == 0;
}

Verdict script_verdict(const Script *script, int status) {
	switch (status) {
	case 0:
		return VERDICT_RUNNING;
	case LSB_STATUS_STOPPED:
		return script->is_lsb ? VERDICT_STOPPED : VERDICT_DEAD;
	case LSB_STATUS_DEAD_WITH_PIDFILE:
	case LSB_STATUS_DEAD_WITH_LOCK:
	case OPENRC_STATUS_CRASHED:
		return VERDICT_DEAD;
	default:
		return VERDICT_NONE;
	}
}
