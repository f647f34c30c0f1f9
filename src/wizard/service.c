/* The wizard for the init system's active units. */

#include <glob.h>
#include <sys/stat.h>

#include "base/io.h"
#include "base/text.h"
#include "base/user.h"
#include "config/template.h"
#include "process/pidfile.h"
#include "setup/literal.h"
#include "setup/service-file.h"
#include "systemd/systemd.h"
#include "wizard/type.h"

#define PORT_MAX 65535
#define CONFIG_FILES_MAX 32

typedef struct ServiceAnswers {
	Candidate candidate;
	Strings config_files; /* to watch */
	const char *pidfile;  /* without a profile, either this or the next two, unless it has no process */
	const char *exe;
	const char *user;
} ServiceAnswers;

static void offer(Wizard *wizard, const Candidate *candidate) {
	Arena *arena = wizard->arena;
	const Resident *head = candidate->program.head;
	const char *profile = candidate->fitting.profile;
	ServiceAnswers *own = ARENA_NEW(arena, ServiceAnswers);

	own->candidate = *candidate;
	wizard_offer(wizard, (Target){ .name = candidate_name(wizard->existing, &wizard->finder, candidate),
				       .subject = candidate->program.unit,
				       .detail = profile ? arena_format(arena, "profile %s", profile)
						 : head  ? head->exe
							 : "no process",
				       .own = own });
}

static bool is_open(const Candidate *candidate) {
	return candidate->program.unit && !candidate->obstacle && !candidate->service;
}

static int detect(Wizard *wizard, Error *error) {
	Candidates candidates;
	size_t n_others = 0;

	if (!wizard->existing->backend)
		return error_set(error, -ENOTSUP,
				 "this host has no init system that Sermo knows; try 'sermoctl discover'");
	int r = candidates_find(wizard->existing, &wizard->finder, &candidates, error);
	if (r < 0)
		return r;
	if (candidates.unit_error)
		return error_set(error, -EIO, "%s", candidates.unit_error);

	FOR_EACH (candidate, candidates) {
		if (candidate->program.unit && candidate->service)
			wizard_note("Skipped %s: it is configured as '%s'.", candidate->program.unit,
				    candidate->service);
		else if (is_open(candidate) && candidate->fitting.profile)
			offer(wizard, candidate);
		else
			n_others += is_open(candidate);
	}
	if (n_others == 0 ||
	    !ask_yes_no(&wizard->dialogue, "Also list the %zu active unit%s without a profile", n_others,
			n_others == 1 ? "" : "s"))
		return 0;
	FOR_EACH (candidate, candidates)
		if (is_open(candidate) && !candidate->fitting.profile && candidate->program.head)
			offer(wizard, candidate);
	FOR_EACH (candidate, candidates)
		if (is_open(candidate) && !candidate->fitting.profile && !candidate->program.head)
			offer(wizard, candidate);
	return 0;
}

static void ask_port(Wizard *wizard, const Target *target) {
	ServiceAnswers *own = target->own;
	Fitting *fitting = &own->candidate.fitting;
	const char *detected = fitting_variable(fitting, "port");
	const char *port =
		ask_number(&wizard->dialogue, arena_format(wizard->arena, "Port of %s", target->name),
			   detected, PORT_MAX);

	if (!streq(port, detected) && *port)
		fitting_override(wizard->arena, fitting, "port", port);
}

static void add_config_files(Arena *arena, Strings *files, const char *path) {
	AUTO(strings_clear) Strings names = {};
	struct stat status;

	if (path[0] != '/' || !literal_is_possible(path) || files->count == CONFIG_FILES_MAX ||
	    stat(path, &status) < 0)
		return;
	if (!S_ISDIR(status.st_mode)) {
		if (!strings_contains(files, path))
			strings_add_in(arena, files, path);
		return;
	}
	/* Not all of it, since it may hold the data too. */
	list_directory(path, &names);
	FOR_EACH (name, names)
		if (ends_with(*name, ".conf") || ends_with(*name, ".cnf"))
			add_config_files(arena, files, arena_format(arena, "%s/%s", path, *name));
}

static void ask_config_files(Wizard *wizard, const Target *target) {
	ServiceAnswers *own = target->own;
	const Fitting *fitting = &own->candidate.fitting;
	const Strings hints = template_texts(wizard->arena, node_get(fitting->trial.tree, "config_files"));
	Strings files = {};

	/* Otherwise they are those of the packaged unit. */
	FOR_EACH (path, hints)
		if (fitting->lead.by_unit)
			add_config_files(wizard->arena, &files, *path);

	AUTO_FREE char *joined = strings_join(&files, ", ");
	if (files.count > 0 && ask_yes_no(&wizard->dialogue, "Report changes to %s", joined))
		own->config_files = files;
}

/* OpenRC has no record of the pidfile of an LSB script, but such a file is in a usual place. */
static char *search_pidfile(const Program *program) {
	pid_t wanted = resident_pid(program->launcher ?: program->head);
	char *found = NULL;
	glob_t matches = {};

	glob("/run/{*,*/*}.pid", GLOB_BRACE, NULL, &matches);
	for (size_t i = 0; i < matches.gl_pathc && !found; i++) {
		pid_t pid;
		if (pidfile_read(matches.gl_pathv[i], &pid) >= 0 && pid == wanted)
			found = xstrdup(matches.gl_pathv[i]);
	}
	globfree(&matches);
	return found;
}

/* In the arena, with /var/run as /run; NULL if a service file cannot have it. */
static const char *usable_path(Arena *arena, const char *path) {
	AUTO_FREE char *normal = path && path[0] == '/' ? path_normalize(path) : NULL;

	return normal && normal[1] && literal_is_possible(normal) ? arena_strdup(arena, normal) : NULL;
}

static const char *find_pidfile(Wizard *wizard, const Program *program) {
	AUTO_FREE char *path = units_find_pidfile(&wizard->finder, program->unit);

	if (!path && wizard->existing->backend != &systemd_backend)
		path = search_pidfile(program);
	return usable_path(wizard->arena, path);
}

static const char *test_path(const char *answer, const void *wizard) {
	return usable_path(((const Wizard *)wizard)->arena, answer)
		       ? NULL
		       : "Give an absolute path, without '..' or '${'.";
}

static const char *test_pidfile(const char *answer, const void *wizard) {
	return streq(answer, "none") ? NULL : test_path(answer, wizard);
}

static const char *test_user(const char *answer, const void *userdata) {
	uid_t uid;

	return literal_is_possible(answer) && user_resolve(answer, &uid) >= 0 ? NULL
									      : "There is no such user.";
}

static void ask_identity(Wizard *wizard, const Target *target) {
	Arena *arena = wizard->arena;
	Dialogue *dialogue = &wizard->dialogue;
	ServiceAnswers *own = target->own;
	const Program *program = &own->candidate.program;
	const char *text = arena_format(arena, "Pidfile of %s (a path, or none)", target->name);

	own->pidfile =
		usable_path(arena, ask(dialogue, &(Question){ text, find_pidfile(wizard, program) ?: "none",
							      test_pidfile, wizard }));
	if (own->pidfile)
		return;
	own->exe = usable_path(
		arena, ask(dialogue, &(Question){ "Its executable", usable_path(arena, program->head->exe),
						  test_path, wizard }));
	own->user = ask(dialogue,
			&(Question){ "Its user", literal_is_possible(program->user) ? program->user : NULL,
				     test_user });
}

static bool has_port(const Target *target) {
	const ServiceAnswers *own = target->own;

	return own->candidate.fitting.profile && fitting_variable(&own->candidate.fitting, "port");
}

static void ask_each(Wizard *wizard, const Targets *chosen) {
	bool asks_ports = false;

	FOR_EACH (target, *chosen) {
		const ServiceAnswers *own = target->own;

		asks_ports |= has_port(target);
		if (own->candidate.fitting.remark)
			wizard_note("%s: %s.", target->name, own->candidate.fitting.remark);
	}
	if (asks_ports && chosen->count > 1)
		asks_ports = ask_yes_no(&wizard->dialogue, "Review the ports that were detected");

	FOR_EACH (target, *chosen) {
		const ServiceAnswers *own = target->own;

		if (asks_ports && has_port(target))
			ask_port(wizard, target);
		if (own->candidate.fitting.profile)
			ask_config_files(wizard, target);
		else if (own->candidate.program.head)
			ask_identity(wizard, target);
	}
}

static void put_config_watch(const Wizard *wizard, Buffer *body, const Strings *files) {
	buffer_puts(body, "watches:\n  config-files:\n    check:\n      type: config\n      on_change: "
			  "true\n      path:\n");
	FOR_EACH (file, *files)
		buffer_printf(body, "        - %s\n", literal(wizard->arena, *file));
	buffer_printf(body, "    interval: 60m\n    then: {notify: %s}\n",
		      wizard->existing->notifies_by_default ? "default" : "none");
}

static void put_without_profile(const Wizard *wizard, Buffer *body, const ServiceAnswers *own) {
	const Program *program = &own->candidate.program;

	service_file_put_unit(wizard->arena, body, program->unit);
	if (own->pidfile)
		buffer_printf(body, "pidfile: %s\n", literal(wizard->arena, own->pidfile));
	else if (own->exe)
		service_file_put_selector(wizard->existing, body, program, own->exe, own->user);
	else
		buffer_puts(body, "processes: {}\n");
	buffer_puts(body, "checks:\n  service: {type: service, expect: active}\n");
}

static void draft(Wizard *wizard, const Target *target, const Answers *answers) {
	const ServiceAnswers *own = target->own;
	AUTO(buffer_clear) Buffer body = {};

	if (own->candidate.fitting.profile)
		service_file_put_profile(wizard->arena, &body, &own->candidate);
	else
		put_without_profile(wizard, &body, own);
	if (own->config_files.count > 0)
		put_config_watch(wizard, &body, &own->config_files);
	wizard_draft(wizard, target->name, body.data, answers);
}

static const char *subject_of(const Configured *configured) {
	return configured->unit;
}

/* A unit that is only stopped has not gone, and a service that checks for none never had one. */
static bool has_gone(Wizard *wizard, const Configured *configured) {
	return node_get(node_get(configured->tree, "checks"), "service") &&
	       !unit_is_known(wizard->existing, &wizard->finder, configured->unit) &&
	       !wizard->finder.unreachable;
}

const WizardType wizard_service = {
	.name = "service",
	.summary = "Supervise the units that are active",
	.plural = "services",
	.folder = "services",
	.detect = detect,
	.ask_each = ask_each,
	.draft = draft,
	.subject_of = subject_of,
	.has_gone = has_gone,
};
