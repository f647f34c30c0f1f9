#include "setup/fitting.h"

#include <unistd.h>

#include "base/text.h"
#include "process/match.h"
#include "process/pidfile.h"
#include "setup/literal.h"

typedef struct Fitter {
	Arena *arena;
	Profiles *profiles;
	const Program *program;
	Fitting fitting;
} Fitter;

const char *fitting_variable(const Fitting *fitting, const char *name) {
	/* A built-in variable is defined nowhere. */
	FOR_EACH (variable, fitting->trial.variables)
		if (streq(variable->name, name) && variable->at.file)
			return variable->value;
	return NULL;
}

void fitting_override(Arena *arena, Fitting *fitting, const char *name, const char *value) {
	FOR_EACH (variable, fitting->variables) {
		if (streq(variable->name, name)) {
			variable->value = value;
			return;
		}
	}
	*ARENA_PUSH(arena, fitting->variables) = (Pair){ name, value };
}

static bool selector_fits_any(const Selector *selector, const Residents *processes) {
	AUTO(matcher_clear) Matcher matcher = {};

	if (matcher_init(&matcher, selector, NULL) < 0)
		return false;
	FOR_EACH (resident, *processes)
		if (matcher_test(&matcher, &(*resident)->process) > FIT_NONE)
			return true;
	return false;
}

Recognition selectors_recognise(Arena *arena, const Node *service, const Residents *processes) {
	AUTO(issues_clear) Issues ignored = {};
	Parser parser = { .arena = arena, .issues = &ignored, .scope = "global" };
	const Node *selectors = node_get(service, "processes");
	Recognition recognition = RECOGNITION_UNASKED;

	NODE_FOR_EACH (entry, node_is(selectors, NODE_MAP) ? selectors : NULL) {
		Selector selector = {};

		selector_parse(&parser, entry, &selector);
		if (!selector_is_strict(&selector) || selector.delegated)
			continue;
		if (selector_fits_any(&selector, processes))
			return RECOGNITION_YES;
		recognition = RECOGNITION_NO;
	}
	return recognition;
}

/* Calls `test` with each path beneath the node, until it holds. */
static bool any_path(const Node *node, bool (*test)(const char *path, const Residents *processes),
		     const Residents *processes) {
	NODE_FOR_EACH (child, node)
		if (any_path(child, test, processes))
			return true;
	return node_is(node, NODE_SCALAR) && node->text[0] == '/' && test(node->text, processes);
}

static bool names_one_of(const char *path, const Residents *processes) {
	pid_t pid;

	if (pidfile_read(path, &pid) < 0)
		return false;
	FOR_EACH (resident, *processes)
		if (resident_pid(*resident) == pid)
			return true;
	return false;
}

static bool is_readable(const char *path, const Residents *processes) {
	return access(path, R_OK) == 0;
}

bool pidfiles_name(const Node *pidfiles, const Residents *processes) {
	return any_path(pidfiles, names_one_of, processes);
}

static bool resolve(Fitter *fitter) {
	Fitting *fitting = &fitter->fitting;

	return profiles_try(fitter->profiles, fitting->lead.profile, &fitting->variables,
			    fitter->program->unit, &fitting->trial);
}

static bool is_recognised(const Fitter *fitter) {
	return selectors_recognise(fitter->arena, fitter->fitting.trial.tree, &fitter->program->members) !=
	       RECOGNITION_NO;
}

/* A selector that fits nothing would block every restart. */
static bool fit_user(Fitter *fitter) {
	const Program *program = fitter->program;

	if (!program->head || !program->head->exe || is_recognised(fitter))
		return true;
	if (!fitting_variable(&fitter->fitting, "user") || !literal_is_possible(program->user))
		return false;
	fitting_override(fitter->arena, &fitter->fitting, "user", program->user);
	return resolve(fitter) && is_recognised(fitter);
}

static const Listener *find_listener(const Program *program, const char *port, const char *host) {
	int64_t number = 0;

	parse_int(port, &number);
	FOR_EACH (listener, program->listeners)
		if ((*listener)->socket.port == number && socket_is_reached_at(&(*listener)->socket, host))
			return *listener;
	return NULL;
}

/* Such as `tls_port`. */
static bool is_another_variables(const Fitter *fitter, const char *port) {
	FOR_EACH (variable, fitter->fitting.trial.variables)
		if (ends_with(variable->name, "_port") && streq(variable->value, port))
			return true;
	return false;
}

static Strings unexplained_ports(const Fitter *fitter, bool with_random) {
	Strings ports = {};

	FOR_EACH (entry, fitter->program->listeners) {
		const Listener *listener = *entry;
		const char *port = arena_format(fitter->arena, "%u", listener->socket.port);

		if (listener->transport == TRANSPORT_TCP && (with_random || !listener->may_be_random) &&
		    !is_another_variables(fitter, port) && !strings_contains(&ports, port))
			strings_add_in(fitter->arena, &ports, port);
	}
	return ports;
}

/* Among several ports it does not guess: a probe that spoke to the wrong one would restart a healthy server.
 */
static const char *fit_port(Fitter *fitter, const char *usual) {
	Fitting *fitting = &fitter->fitting;
	bool serves_tcp = node_get(node_get(fitting->trial.tree, "checks"), "listening");

	if (find_listener(fitter->program, usual, NULL))
		return usual;

	Strings ports = unexplained_ports(fitter, false);
	if (ports.count == 0 && serves_tcp)
		ports = unexplained_ports(fitter, true);
	if (ports.count == 1 && serves_tcp) {
		fitting_override(fitter->arena, fitting, "port", ports.items[0]);
		return ports.items[0];
	}

	AUTO_FREE char *joined = strings_join(&ports, ", ");
	if (ports.count > 0)
		fitting->remark = arena_format(
			fitter->arena, "it listens on %s, not on %s; set variables.port", joined, usual);
	else if (serves_tcp && fitter->program->head->exe)
		fitting->remark = arena_format(
			fitter->arena, "it does not listen on port %s, which its profile probes", usual);
	return NULL;
}

static void fit_host(Fitter *fitter, const char *port) {
	const char *usual = fitting_variable(&fitter->fitting, "host");

	if (!usual || find_listener(fitter->program, port, usual))
		return;

	AUTO_FREE char *address = NULL;
	FOR_EACH (listener, fitter->program->listeners) {
		bool has_ipv4 = address && !strchr(address, ':');
		if (!has_ipv4 && (*listener)->socket.port == strtoul(port, NULL, 10))
			replace_string(&address, socket_describe_address(&(*listener)->socket));
	}
	/* Profiles put the host into URLs, where an IPv6 address would need brackets. */
	if (streq(address, "::1"))
		fitting_override(fitter->arena, &fitter->fitting, "host", "localhost");
	else if (streq(address, "0.0.0.0"))
		fitting_override(fitter->arena, &fitter->fitting, "host", "127.0.0.1");
	else if (address && !strchr(address, ':'))
		fitting_override(fitter->arena, &fitter->fitting, "host",
				 arena_strdup(fitter->arena, address));
	else
		fitter->fitting.remark =
			arena_format(fitter->arena, "it listens at %s, not at %s; set variables.host",
				     address ?: "", usual);
}

static bool fit_address(Fitter *fitter) {
	const Program *program = fitter->program;
	const char *usual = fitting_variable(&fitter->fitting, "port");

	if (!usual || !program->head)
		return true;
	/* The executable may be a client as well, as rsync is. */
	if (!fitter->fitting.lead.by_unit && program->listeners.count == 0)
		return false;

	const char *port = fit_port(fitter, usual);
	if (port)
		fit_host(fitter, port);
	return resolve(fitter);
}

static void fit_pidfile(Fitter *fitter, const char *key) {
	const Program *program = fitter->program;
	const Node *paths = node_get(fitter->fitting.trial.tree, key);

	if (!paths || !program->head || !program->head->exe)
		return;
	/* Where there is none, the check takes the init system's word. */
	bool is_spared =
		program->state && program->state->main_pid > 0 && !any_path(paths, is_readable, NULL);
	/* Those paths are the packaged unit's, which may start at any time. */
	if (!fitter->fitting.lead.by_unit || !(is_spared || pidfiles_name(paths, &program->members)))
		strings_add_in(fitter->arena, &fitter->fitting.dropped, key);
}

static bool fit(Fitter *fitter) {
	Fitting *fitting = &fitter->fitting;
	const Lead *lead = &fitting->lead;

	if (lead->variable.name)
		fitting_override(fitter->arena, fitting, lead->variable.name, lead->variable.value);
	if (!resolve(fitter))
		return false;
	if ((fitting->trial.binary && access(fitting->trial.binary, F_OK) < 0) || !fit_user(fitter)) {
		fitting->remark = arena_format(
			fitter->arena, "the profile %s expects another executable or user, so it is not used",
			lead->profile);
		return false;
	}
	if (!fit_address(fitter))
		return false;
	fit_pidfile(fitter, "pidfile");
	fit_pidfile(fitter, "pidfiles");
	fitting->profile = lead->profile;
	return true;
}

Fitting fitting_find(Arena *arena, Profiles *profiles, const Program *program) {
	const Leads leads = profiles_find_leads(profiles, program);
	Fitting none = {};

	FOR_EACH (lead, leads) {
		Fitter fitter = { arena, profiles, program, { .lead = *lead } };

		if (fit(&fitter))
			return fitter.fitting;
		none.remark = none.remark ?: fitter.fitting.remark;
	}
	return none;
}
