#include <time.h>

#include "base/text.h"
#include "ctl/failure.h"
#include "ctl/overview.h"
#include "ctl/render.h"
#include "ctl/verbs.h"
#include "init/init.h"
#include "systemd/systemd.h"

#define WAIT_TIMEOUT (90 * SECOND)
#define PROBE_INTERVAL (500 * MSEC)

/* `in_use` is the backend of the running daemon, or empty; it stands in for `engine.backend`. */
static int select_backend(const Invocation *invocation, const char *in_use, const BackendType **ret,
			  Error *error) {
	if (*in_use) {
		const char *unless_overridden = is_empty(getenv("SERMO_BACKEND")) ? in_use : NULL;
		return init_select(invocation->backend ?: unless_overridden, INIT_AUTO, ret, error);
	}

	AUTO(arena_free) Arena *arena = arena_new();
	AUTO(issues_clear) Issues ignored = {};
	AUTO(environment_clear) Environment environment = {};
	const Source source = { .arena = arena, .issues = &ignored, .environment = &environment };
	Parser parser = { .arena = arena, .issues = &ignored, .scope = "global" };
	Settings settings = {};

	global_load(&source, &parser, invocation->config, &settings);
	return init_select(invocation->backend, settings.engine.backend, ret, error);
}

static int show_backend(const Invocation *invocation, const char *name) {
	AUTO_JSON json_t *document = json_pack("{ss}", "backend", name);

	if (invocation->json)
		print_json(document);
	else
		print(STYLE_PLAIN, "%s\n", name);
	return EXIT_OK;
}

static int show_remote_backend(const Invocation *invocation) {
	AUTO(client_clear) Client client = {};

	int r = client_open(&client, invocation);
	return r < 0 ? report_failure(&client, r)
		     : show_backend(invocation, get_text(client.manager, "Backend"));
}

int run_backend(const Invocation *invocation) {
	const BackendType *type;
	Error error;

	if (invocation_remote(invocation))
		return show_remote_backend(invocation);
	if (select_backend(invocation, "", &type, &error) < 0)
		return fail(EXIT_ERROR, "%s", error.message);
	return show_backend(invocation, init_name(type));
}

/* Of another system's init, only systemd can be asked: it is on the bus that we have. */
static bool can_ask_backend(const Client *client) {
	if (!invocation_remote(client->invocation))
		return true;
	return client->remote_answers &&
	       (!client->manager || streq(get_text(client->manager, "Backend"), "systemd"));
}

static int inspect_unit(const Client *client, const BackendType *type, const char *unit, UnitState *ret,
			Error *error) {
	Inspector *inspector;

	if (invocation_remote(client->invocation)) {
		sd_bus_set_method_call_timeout(client->bus, (uint64_t)client_patience(client->invocation));
		return systemd_inspect(client->bus, unit, ret, error);
	}
	int r = type->inspector_open(&inspector, error);
	if (r < 0)
		return r;
	r = type->inspect(inspector, unit, ret, error);
	type->inspector_close(inspector);
	return r;
}

/* Nobody monitors the unit, so it has the states of a paused service, unless it has failed. */
static const char *unmonitored_state(UnitStatus status) {
	if (status == UNIT_ACTIVE)
		return "started";
	return status == UNIT_INACTIVE ? "stopped" : unit_status_names[status];
}

/* The status document, with what the init system says now. The client need not have found a service. */
static int ask_backend(const Client *client, json_t **ret, UnitState *state, Error *error) {
	const Invocation *invocation = client->invocation;
	const BackendType *type = &systemd_backend;
	int r = 0;

	if (!invocation_remote(invocation))
		r = select_backend(invocation, get_text(client->manager, "Backend"), &type, error);
	if (r < 0)
		return r;

	const char *configured = get_text(client->service, "Unit");
	const char *name = *configured ? configured : invocation->operand;
	AUTO_FREE char *unit = type ? type->unit_name(name) : xstrdup(name);
	if (!unit)
		return error_set(error, -EINVAL, "'%s' cannot be the name of a unit", name);
	r = type ? inspect_unit(client, type, unit, state, error) : 0;
	if (r < 0)
		return r;

	json_t *document = status_document(client->service, init_name(type));
	if (!client->service) {
		set_text(document, "service", invocation->operand);
		set_text(document, "state", unmonitored_state(state->status));
	}
	set_text(document, "status", unit_status_names[state->status]);
	set_text(document, "unit", unit);
	*ret = document;
	return 0;
}

/* Says why the answer is the init system's. `code` is what client_open_service() returned. */
static void explain_fallback(Client *client, int code, const UnitState *state) {
	const char *name = client->invocation->operand;

	if (client->invocation->quiet)
		return;
	if (code != -ENOENT) {
		warning("cannot reach sermod, so this is only what the init system knows: %s",
			client->failure);
		return;
	}

	AUTO_FREE char *similar = similar_service(client);
	const char *what = state->loaded ? "service" : "service or unit";
	if (similar) {
		warning("there is no %s '%s'; did you mean '%s'?", what, name, similar);
	} else if (!state->loaded) {
		warning("there is no %s '%s'", what, name);
	} else if (output_screen()->terminal) {
		warning("Sermo does not supervise this unit");
		hint_configure(client->invocation);
	}
}

int run_status(const Invocation *invocation) {
	AUTO(client_clear) Client client = {};
	AUTO(unit_state_clear) UnitState state = {};
	AUTO_JSON json_t *document = NULL;
	Error error;

	if (!invocation->operand)
		return show_all_services(invocation);

	int r = client_open_service(&client, invocation);
	if (r >= 0)
		document = status_document(client.service, get_text(client.manager, "Backend"));
	else if (!can_ask_backend(&client))
		return report_failure(&client, r);
	else if (ask_backend(&client, &document, &state, &error) < 0)
		return fail(EXIT_ERROR, "%s", error.message);

	tell_of_last_valid(client.manager, document);
	if (invocation->json)
		print_json(document);
	else
		print_status_line(document);

	if (r < 0)
		explain_fallback(&client, r, &state);
	else if (!invocation->json && !invocation->quiet && output_screen()->terminal)
		print_service_details(&client);
	return EXIT_OK;
}

/* Only sermod knows where the engine of a container or a virtual machine is. */
static bool is_under_control(const Client *client) {
	const char *backend = get_text(client->service, "Backend");

	return streq(backend, "docker") || streq(backend, "libvirt");
}

static int ask_daemon(Client *client, json_t **ret) {
	AUTO_JSON json_t *reply = NULL;

	int r = client_call(client, &(Call){ "QueryUnit", SERVICE_INTERFACE }, &reply, "");
	if (r < 0)
		return r;
	*ret = status_document(client->service, "");
	set_text(*ret, "status", get_text_at(reply, 0));
	return 0;
}

int run_is_active(const Invocation *invocation) {
	AUTO(client_clear) Client client = {};
	AUTO(unit_state_clear) UnitState state = {};
	AUTO_JSON json_t *document = NULL;
	Error error;

	int r = client_open_service(&client, invocation);
	if (r < 0 && !can_ask_backend(&client))
		return report_failure(&client, r);
	if (is_under_control(&client)) {
		r = ask_daemon(&client, &document);
		if (r < 0)
			return report_failure(&client, r);
	} else if (!can_ask_backend(&client)) {
		document = status_document(client.service, get_text(client.manager, "Backend"));
	} else if (ask_backend(&client, &document, &state, &error) < 0) {
		return fail(EXIT_ERROR, "%s", error.message);
	}

	const char *status = get_text(document, "status");
	if (invocation->json)
		print_json(document);
	else if (!invocation->quiet)
		print(style_of(status), "%s\n", status);
	if (r < 0 && !state.loaded)
		explain_fallback(&client, r, &state);
	return streq(status, unit_status_names[UNIT_ACTIVE]) ? EXIT_OK : EXIT_NO;
}

/* 1 once it is healthy, 0 at the deadline. `checks` keeps the results of the last probe that ended. */
static int probe_until(Client *client, usec_t deadline, json_t **checks) {
	for (usec_t now = clock_now(); now < deadline; now = clock_now()) {
		const Call probe = { "Probe", SERVICE_INTERFACE, deadline - now };
		AUTO_JSON json_t *reply = NULL;

		int r = client_call(client, &probe, &reply, "");
		if (r < 0)
			return r == -ETIMEDOUT ? 0 : r;
		if (json_is_true(json_array_get(reply, 0)))
			return 1;
		json_decref(*checks);
		*checks = json_incref(json_array_get(reply, 1));
		clock_sleep_until(MIN(now + PROBE_INTERVAL, deadline));
	}
	return 0;
}

static void print_unhealthy(const Client *client, usec_t timeout, const json_t *checks) {
	const char *reason = get_text(client->service, "StateReason");

	print(STYLE_PLAIN, "%s ", client_service_name(client));
	print(STYLE_BAD, "not healthy");
	print(STYLE_PLAIN, " after %s\n", format_duration(timeout).text);
	if (*reason)
		print(STYLE_PLAIN, "reason: %s\n", reason);
	print_checks(checks, true);
	hint("'sermoctl explain %s' says more", client_service_name(client));
}

int run_wait(const Invocation *invocation) {
	AUTO(client_clear) Client client = {};
	AUTO_JSON json_t *checks = NULL;
	usec_t timeout = invocation->timeout ?: WAIT_TIMEOUT;

	int r = client_open_service(&client, invocation);
	if (r >= 0)
		r = probe_until(&client, clock_now() + timeout, &checks);
	bool healthy = r > 0;
	if (r >= 0)
		r = client_refresh(&client);
	if (r < 0)
		return report_failure(&client, r);

	AUTO_JSON json_t *document = status_document(client.service, get_text(client.manager, "Backend"));
	if (invocation->json) {
		print_json(document);
	} else if (!healthy) {
		print_unhealthy(&client, timeout, checks);
	} else if (!invocation->quiet) {
		print(STYLE_PLAIN, "%s ", client_service_name(&client));
		print(STYLE_GOOD, "healthy\n");
	}
	return healthy ? EXIT_OK : EXIT_NO;
}
