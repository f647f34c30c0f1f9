#include <unistd.h>

#include "base/text.h"
#include "ctl/child.h"
#include "ctl/failure.h"
#include "ctl/operate.h"
#include "ctl/render.h"
#include "ctl/verbs.h"

int run_locks(const Invocation *invocation) {
	AUTO(client_clear) Client client = {};

	int r = client_open_service(&client, invocation);
	if (r < 0)
		return report_failure(&client, r);

	const char *service = client_service_name(&client);
	json_t *locks = json_object_get(client.service, "Locks");
	AUTO_JSON json_t *document = json_pack("{sssO?}", "service", service, "locks", locks);
	if (invocation->json)
		print_json(document);
	else if (json_array_size(locks) > 0)
		print_locks(locks, 0);
	else if (!invocation->quiet)
		print(STYLE_PLAIN, "no locks on %s\n", service);
	return EXIT_OK;
}

static int call_acquire(Client *client, pid_t child, json_t **ret) {
	const Invocation *invocation = client->invocation;
	usec_t wait = invocation->timeout ?: get_int(client->service, "OperationTimeoutUSec");
	/* The daemon ends the wait. If we did, it might still grant a lock that nobody knows of. */
	usec_t margin = geteuid() == 0 || invocation->no_ask_password ? REPLY_MARGIN : PROMPT_TIMEOUT;
	const Call call = { "AcquireLock", SERVICE_INTERFACE, wait + margin, .may_prompt = true };

	return client_call(client, &call, ret, "a{sv}", invocation->name ? 6 : 5, //
			   "reason", "s", invocation->reason,                     //
			   "ttl_usec", "t", (uint64_t)invocation->ttl,            //
			   "timeout_usec", "t", (uint64_t)wait,                   //
			   "owned", "b", child > 0,                               //
			   "child_pid", "u", (uint32_t)child,                     //
			   "name", "s", invocation->name);
}

/* With a child the lock lives as long as it and we do, and stdout is left to it. */
static int acquire(const Invocation *invocation, pid_t child) {
	AUTO(client_clear) Client client = {};
	AUTO_JSON json_t *reply = NULL;

	int r = client_open_service(&client, invocation);
	if (r < 0)
		return report_failure(&client, r);

	const char *service = client_service_name(&client);
	const char *running = get_text(client.service, "Operation");
	if (*running && output_screen()->terminal && !invocation->json && !invocation->quiet)
		print(STYLE_DIM, "waiting for the %s of %s to end\n", running, service);
	r = call_acquire(&client, child, &reply);
	if (r < 0)
		return report_failure(&client, r);

	int status = exit_status_of(get_text_at(reply, 0));
	if (status == EXIT_OK && child > 0)
		return status;
	if (invocation->json) {
		AUTO_JSON json_t *document = json_pack("{ssss}", "status", get_text_at(reply, 0), "message",
						       get_text_at(reply, 1));
		print_json(document);
	} else if (status != EXIT_OK) {
		AUTO_JSON json_t *result = result_document(service, "lock", reply);
		print_result(result);
		hint("%s'sermoctl status %s' shows its locks and any running operation",
		     child > 0 ? "the command was not run; " : "", service);
	} else if (!invocation->quiet) {
		print(STYLE_PLAIN, "acquired %s\n", get_text_at(reply, 1));
	}
	return status;
}

/* 1 if there was such a lock. */
static int release(Client *client, const Invocation *invocation, bool only_ours) {
	const Call call = { "ReleaseLock", SERVICE_INTERFACE, .may_prompt = !only_ours };
	AUTO_JSON json_t *reply = NULL;

	int r = client_open_service(client, invocation);
	if (r >= 0)
		r = client_call(client, &call, &reply, "a{sv}", invocation->name ? 2 : 1, "owned", "b",
				only_ours, "name", "s", invocation->name);
	return r < 0 ? r : json_is_true(json_array_get(reply, 0));
}

int run_lock(const Invocation *invocation) {
	AUTO(child_clear) Child child = {};
	Error error;

	if (child_prepare(invocation->command, &child, &error) < 0)
		return fail(EXIT_ERROR, "%s", error.message);
	int status = acquire(invocation, child.handle.pid);
	if (status != EXIT_OK)
		return status;

	usec_t expiry = clock_now() + invocation->ttl;
	status = child_run(&child);
	usec_t overrun = clock_now() - expiry;

	/* A new connection: the daemon or the bus may have been restarted while the command ran. */
	AUTO(client_clear) Client client = {};
	int r = release(&client, invocation, true);
	if (overrun > 0)
		warning("the lock expired %s before the command ended; give it a longer --ttl",
			format_duration(overrun).text);
	else if (r == 0)
		warning("the lock was removed while the command ran");
	else if (r < 0)
		warning("cannot remove the lock, but from now on it is stale and blocks nothing: %s",
			client.failure);
	return status;
}

int run_lock_acquire(const Invocation *invocation) {
	return acquire(invocation, 0);
}

int run_lock_release(const Invocation *invocation) {
	AUTO(client_clear) Client client = {};

	int r = release(&client, invocation, false);
	if (r < 0)
		return report_failure(&client, r);

	const char *service = client_service_name(&client);
	AUTO_FREE char *label = lock_label(service, invocation->name);
	AUTO_JSON json_t *document = json_pack("{sssb}", "service", service, "released", r > 0);
	if (invocation->json)
		print_json(document);
	else if (!invocation->quiet)
		print(STYLE_PLAIN, "%s %s\n", r > 0 ? "released" : "there is no lock", label);
	if (r == 0 && json_array_size(json_object_get(client.service, "Locks")) > 0)
		hint("it has other locks; 'sermoctl locks %s' lists them, and --name picks one", service);
	return EXIT_OK;
}
