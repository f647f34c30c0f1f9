#include "ctl/operate.h"
#include "base/text.h"
#include "ctl/failure.h"
#include "ctl/progress.h"
#include "ctl/render.h"
#include "ctl/verbs.h"

int exit_status_of(const char *status) {
	static const char *const clean_no[] = { "preflight_failed", "postflight_failed", "orphan_processes",
						NULL };

	if (streq(status, "ok"))
		return EXIT_OK;
	if (streq(status, "blocked"))
		return EXIT_BLOCKED;
	return table_index(clean_no, status) >= 0 ? EXIT_NO : EXIT_ERROR;
}

json_t *result_document(const char *service, const char *action, const json_t *reply) {
	static const char *const lists[] = { "checks", "locks", "processes", "warnings", "cascade" };
	const json_t *details = json_array_get(reply, 2);
	json_t *result = json_object();

	set_text(result, "service", service);
	set_text(result, "action", action);
	set_text(result, "status", get_text_at(reply, 0));
	set_optional_text(result, "message", get_text_at(reply, 1));
	set_optional_text(result, "backend", get_text(details, "backend"));
	for (size_t i = 0; i < COUNT(lists); i++)
		if (json_array_size(json_object_get(details, lists[i])) > 0)
			json_object_set(result, lists[i], json_object_get(details, lists[i]));
	return result;
}

static void print_cascade(const json_t *result) {
	const json_t *targets = json_object_get(result, "cascade");

	for (size_t i = 0; i < json_array_size(targets); i++) {
		const json_t *target = json_array_get(targets, i);
		const char *status = get_text(target, "status");

		print(STYLE_PLAIN, "cascade %s: %s ", get_text(target, "service"),
		      get_text(result, "action"));
		print(style_of(status), "%s\n", status);
		if (!streq(status, "ok"))
			print(STYLE_PLAIN, "  %s\n", get_text(target, "message"));
	}
}

static void print_reap_preview(const json_t *result) {
	const json_t *strays = json_object_get(result, "processes");
	bool any_killable = false;

	for (size_t i = 0; i < json_array_size(strays); i++) {
		const json_t *stray = json_array_get(strays, i);
		AUTO_FREE char *executable = process_executable(stray);

		any_killable |= get_bool(stray, "killable");
		print(STYLE_PLAIN, "stray pid=%lld user=%s exe=%s authorised=%s\n", get_int(stray, "pid"),
		      get_text(stray, "user"), executable, get_bool(stray, "killable") ? "yes" : "no");
	}
	if (!strays)
		print(STYLE_PLAIN, "%s has no strays\n", get_text(result, "service"));
	else if (any_killable)
		hint("nothing was signalled; 'sermoctl reap %s --apply' ends the authorised ones",
		     get_text(result, "service"));
	else
		hint("to let Sermo end one, name its user and executable under reap.kill_only_if");
}

void print_result(const json_t *result) {
	const json_t *processes = json_object_get(result, "processes");
	const char *status = get_text(result, "status");

	/* Such as "was already running", or a socket unit that will start it again. */
	bool noteworthy = output_screen()->terminal || json_object_get(result, "warnings");
	if (streq(status, "ok") && noteworthy && *get_text(result, "message"))
		print(STYLE_PLAIN, "%s\n", get_text(result, "message"));
	print_cascade(result);
	if (streq(status, "blocked")) {
		print(STYLE_WARN, "BLOCKED");
		print(STYLE_PLAIN, " %s %s\n", get_text(result, "service"), get_text(result, "action"));
	} else {
		print(STYLE_PLAIN, "%s %s ", get_text(result, "service"), get_text(result, "action"));
		print(style_of(status), "%s\n", status);
	}
	if (!streq(status, "ok"))
		print(STYLE_PLAIN, "reason: %s\n", get_text(result, "message"));
	print_checks(json_object_get(result, "checks"), true);

	for (size_t i = 0; i < json_array_size(processes); i++) {
		const json_t *process = json_array_get(processes, i);
		AUTO_FREE char *executable = process_executable(process);

		print(STYLE_PLAIN, "residual pid=%lld exe=%s\n", get_int(process, "pid"), executable);
	}
}

static void hint_blocked(const json_t *result) {
	const json_t *lock = json_array_get(json_object_get(result, "locks"), 0);
	const char *service = get_text(result, "service");
	const char *name = get_text(lock, "name");

	if (lock)
		hint("wait for the lock to end, or remove it with 'sermoctl lock release %s%s%s'", service,
		     *name ? " --name " : "", name);
	else
		hint("'sermoctl explain %s' shows what is in the way; try again when it has passed", service);
}

static void hint_next_step(const Client *client, const json_t *result) {
	const char *service = client_service_name(client);
	const char *status = get_text(result, "status");

	if (streq(get_text(result, "action"), "reap") && json_object_get(result, "processes"))
		hint("'sermoctl reap %s' shows which strays reap.kill_only_if authorises", service);
	else if (streq(status, "blocked"))
		hint_blocked(result);
	else if (streq(status, "preflight_failed"))
		hint("nothing was touched; fix the cause and test it with 'sermoctl preflight %s'", service);
	else if (streq(status, "orphan_processes"))
		hint("Sermo will not start %s while these run; find out what they are and end them", service);
	else if (!streq(status, "ok") && streq(get_text(result, "backend"), "systemd"))
		hint("see 'sermoctl status %s' and 'journalctl -xeu %s'", service,
		     get_text(client->service, "Unit"));
}

/* Once the request is out, neither a timeout nor a lost connection stops the daemon. */
static int report_unfinished(Client *client, int code) {
	const char *action = client->invocation->verb->name;
	const char *service = client_service_name(client);
	int status;

	if (code == -ETIMEDOUT)
		status = fail(EXIT_BLOCKED, "stopped waiting after %s; the %s of %s goes on",
			      format_duration(client_operation_wait(client)).text, action, service);
	else if (code == -ECONNRESET)
		status = fail(EXIT_ERROR, "lost the connection to sermod; the %s of %s may be going on",
			      action, service);
	else
		return report_failure(client, code);
	hint("'sermoctl events %s' will show how it ended", service);
	return status;
}

static int operate(const Invocation *invocation, const char *method) {
	AUTO(client_clear) Client client = {};
	AUTO_JSON json_t *reply = NULL;
	const char *action = invocation->verb->name;
	Progress progress;

	int r = client_open_service(&client, invocation);
	if (r < 0)
		return report_failure(&client, r);

	const Call call = { method, SERVICE_INTERFACE, client_operation_wait(&client), .may_prompt = true };
	progress_begin(&progress, &client, action);
	if (invocation->apply)
		r = client_call(&client, &call, &reply, "a{sv}", 1, "apply", "b", true);
	else
		r = client_call(&client, &call, &reply, "a{sv}", invocation->no_cascade ? 1 : 0, "cascade",
				"b", false);
	progress_end(&progress);
	if (r < 0)
		return report_unfinished(&client, r);

	AUTO_JSON json_t *result = result_document(client_service_name(&client), action, reply);
	int status = exit_status_of(get_text(result, "status"));
	if (invocation->json) {
		print_json(result);
	} else if (streq(action, "reap") && !invocation->apply && status == EXIT_OK) {
		print_reap_preview(result);
	} else if (status != EXIT_OK || !invocation->quiet) {
		print_result(result);
		hint_next_step(&client, result);
	}
	return status;
}

int run_start(const Invocation *invocation) {
	return operate(invocation, "Start");
}

int run_stop(const Invocation *invocation) {
	return operate(invocation, "Stop");
}

int run_restart(const Invocation *invocation) {
	return operate(invocation, "Restart");
}

int run_reload(const Invocation *invocation) {
	return operate(invocation, "Reload");
}

int run_resume(const Invocation *invocation) {
	return operate(invocation, "Resume");
}

int run_repair(const Invocation *invocation) {
	return operate(invocation, "Repair");
}

int run_reap(const Invocation *invocation) {
	return operate(invocation, "Reap");
}

static void print_preflight(const json_t *document) {
	const json_t *checks = json_object_get(document, "checks");
	const char *verdict = get_bool(document, "ok") ? "ok" : "failed";

	print(STYLE_PLAIN, "%s preflight ", get_text(document, "service"));
	print(style_of(verdict), "%s\n", verdict);
	print_checks(checks, false);
	if (json_array_size(checks) == 0)
		print(STYLE_PLAIN, "  it has no preflight checks\n");
	if (*get_text(document, "kill_mode"))
		print(STYLE_PLAIN, "unit: KillMode=%s SendSIGKILL=%s\n", get_text(document, "kill_mode"),
		      get_bool(document, "send_sigkill") ? "yes" : "no");
}

int run_preflight(const Invocation *invocation) {
	AUTO(client_clear) Client client = {};
	AUTO_JSON json_t *reply = NULL;

	int r = client_open_service(&client, invocation);
	if (r < 0)
		return report_failure(&client, r);

	const Call call = { "Preflight", SERVICE_INTERFACE, client_operation_wait(&client),
			    .may_prompt = true };
	r = client_call(&client, &call, &reply, "");
	if (r < 0)
		return report_failure(&client, r);

	bool ok = json_is_true(json_array_get(reply, 0));
	AUTO_JSON json_t *document =
		json_pack("{sssbs[]}", "service", client_service_name(&client), "ok", ok, "checks");
	json_object_update(document, json_array_get(reply, 1));
	if (invocation->json)
		print_json(document);
	else if (!ok || !invocation->quiet)
		print_preflight(document);
	return ok ? EXIT_OK : EXIT_NO;
}
