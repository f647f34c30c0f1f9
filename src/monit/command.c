#include "monit/command.h"

#include "base/text.h"
#include "monit/token.h"
#include "systemd/api.h"

#define BLANKS " \t\r\n"
#define SHELLS "ash|bash|dash|ksh|sh|zsh"

Strings command_split(Arena *arena, const char *text) {
	Strings argv = {};

	while (*(text += strspn(text, BLANKS))) {
		const char *closing = text[0] == '\'' ? strchr(text + 1, '\'') : NULL;
		const char *start = closing ? text + 1 : text;
		const char *end = closing ?: text + strcspn(text, BLANKS);
		AUTO_FREE char *word = xstrndup(start, end - start);

		strings_add_in(arena, &argv, word);
		text = closing ? end + 1 : end;
	}
	return argv;
}

static bool is_program(const char *path, const char *names) {
	return is_one_of(basename(path), names);
}

static bool names_program(const Strings *argv, const char *names) {
	FOR_EACH (word, *argv)
		if (is_program(*word, names))
			return true;
	return false;
}

static bool is_init_script(const char *path) {
	return after_prefix(path, "/etc/init.d/") || after_prefix(path, "/etc/rc.d/");
}

/* As "-c", "-lc" or "--command". */
static bool announces_script(const char *word) {
	return word[0] == '-' &&
	       (word[1] == '-' ? after_prefix(word, "--command") != NULL : strchr(word, 'c') != NULL);
}

bool is_unit_name(const char *name) {
	AUTO_FREE char *unit = systemd_unit_name(name);

	return unit && !strchr("-.:@", name[0]) && !strchr(name, '\\');
}

static UnitCommand unit_job(const char *unit, const char *verb) {
	static const char *const verbs[] = { "start", "stop", "restart", "reload", NULL };

	if (table_index(verbs, verb) < 0 || !is_unit_name(unit))
		return (UnitCommand){};
	return (UnitCommand){ unit, verb };
}

static UnitCommand recognise(const Strings *argv) {
	const char *words[3];
	size_t count = 0;

	FOR_EACH (word, *argv) {
		if (count == 0 && is_program(*word, "sudo|env"))
			continue;
		if (count > 0 && is_one_of(*word, "-q|--quiet|--no-block|--no-ask-password|--system"))
			continue;
		if (count == COUNT(words))
			return (UnitCommand){};
		words[count++] = *word;
	}
	if (count == 2 && is_init_script(words[0]))
		return unit_job(basename(words[0]), words[1]);
	if (count == 3 && is_program(words[0], "service|rc-service|invoke-rc.d"))
		return unit_job(words[1], words[2]);
	if (count == 3 && is_program(words[0], "systemctl"))
		return unit_job(words[2], words[1]);
	return (UnitCommand){};
}

UnitCommand command_as_unit_job(Arena *arena, const Strings *argv) {
	bool is_wrapped =
		argv->count == 3 && is_program(argv->items[0], SHELLS) && announces_script(argv->items[1]);
	const Strings inner = is_wrapped ? command_split(arena, argv->items[2]) : *argv;
	UnitCommand job = recognise(&inner);

	if (job.unit && ends_with(job.unit, ".service"))
		job.unit = arena_strndup(arena, job.unit, strlen(job.unit) - strlen(".service"));
	return job;
}

static bool runs_script(const Strings *argv) {
	bool follows_shell = false;

	FOR_EACH (word, *argv) {
		if (follows_shell && announces_script(*word))
			return true;
		/* The options after a script's file are the script's own. */
		follows_shell = is_program(*word, SHELLS "|su|runuser|flock") ||
				(follows_shell && ((*word)[0] != '/' || names_program(argv, "flock")));
	}
	return false;
}

static bool kills(const Strings *argv) {
	bool is_fuser = names_program(argv, "fuser");

	FOR_EACH (word, *argv)
		if (is_fuser && (*word)[0] == '-' && strchr(*word, 'k'))
			return true;
	return names_program(argv, "kill|killall|killall5|pkill|skill");
}

const char *command_objection(const Strings *argv) {
	if (runs_script(argv))
		return "no shell command is imported; put it into a script, and name that";
	if (kills(argv))
		return "it kills processes whose executable and user nobody has proved";
	if (names_program(argv, "monit") && is_program(argv->items[0], "monit|sudo|env"))
		return "it runs Monit";
	return NULL;
}

bool command_controls_units(const Strings *argv) {
	FOR_EACH (word, *argv)
		if (is_init_script(*word))
			return true;
	return names_program(argv, "systemctl|service|rc-service|invoke-rc.d|start-stop-daemon");
}
