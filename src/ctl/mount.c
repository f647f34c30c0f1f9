/* The verbs for the watches that have `mount`. */

#include "base/io.h"
#include "base/text.h"
#include "ctl/details.h"
#include "ctl/failure.h"
#include "ctl/render.h"
#include "ctl/verbs.h"

#define MOUNT_TIMEOUT (90 * SECOND)

static int list_mounts(Client *client, const Invocation *invocation, json_t *mounts) {
	AUTO_JSON json_t *managed = NULL;

	int r = objects_fetch(client, invocation, &managed);
	if (r < 0)
		return r;

	AUTO(objects_clear) Objects watches = objects_among(managed, WATCH_INTERFACE);
	FOR_EACH (watch, watches) {
		json_t *status = json_object_get(*watch, "MountStatus");

		if (json_object_size(status) > 0)
			json_array_append(mounts, status);
	}
	return 0;
}

/* Turns to the mount that the operand names. Returns an exit status, and has reported a failure. */
static int open_mount(Client *client, const Invocation *invocation) {
	const char *target = invocation->operand;
	AUTO_FREE char *path = target[0] == '/' ? path_normalize(target) : NULL;
	AUTO_JSON json_t *mounts = json_array();
	const char *name = NULL;

	int r = list_mounts(client, invocation, mounts);
	if (r < 0)
		return report_failure(client, r);
	for (size_t i = 0; i < json_array_size(mounts); i++) {
		const json_t *mount = json_array_get(mounts, i);

		if (!streq(get_text(mount, "name"), target) && !streq(get_text(mount, "path"), path))
			continue;
		if (name)
			return fail(EXIT_ERROR, "both %s and %s mount %s; name one of them", name,
				    get_text(mount, "name"), target);
		name = get_text(mount, "name");
	}
	if (!name)
		return fail(EXIT_ERROR,
			    "no watch with 'mount' has the name or path '%s'; see 'sermoctl mount list'",
			    target);
	r = client_turn_to_watch(client, name);
	return r < 0 ? report_failure(client, r) : EXIT_OK;
}

static void print_mounts(const json_t *mounts) {
	AUTO(table_clear) Table table = {};

	table_headings(&table, "MOUNT STATE COUNT PATH");
	for (size_t i = 0; i < json_array_size(mounts); i++) {
		const json_t *mount = json_array_get(mounts, i);

		table_row(&table);
		table_cell(&table, STYLE_BOLD, "%s", get_text(mount, "name"));
		table_cell(&table, get_bool(mount, "mounted") ? STYLE_GOOD : STYLE_DIM, "%s",
			   get_text(mount, "state"));
		table_cell(&table, STYLE_PLAIN, "%lld", get_int(mount, "refcount"));
		table_cell(&table, STYLE_PLAIN, "%s", get_text(mount, "path"));
	}
	table_print(&table);
}

int run_mount_list(const Invocation *invocation) {
	AUTO(client_clear) Client client = {};
	AUTO_JSON json_t *mounts = json_array();

	int r = list_mounts(&client, invocation, mounts);
	if (r < 0)
		return report_failure(&client, r);
	if (invocation->json)
		print_json(mounts);
	else if (json_array_size(mounts) > 0)
		print_mounts(mounts);
	else
		print(STYLE_PLAIN, "no watch has 'mount'\n");
	return EXIT_OK;
}

int run_mount_status(const Invocation *invocation) {
	AUTO(client_clear) Client client = {};

	int status = open_mount(&client, invocation);
	if (status != EXIT_OK)
		return status;

	AUTO_JSON json_t *mounts = json_pack("[O]", json_object_get(client.service, "MountStatus"));
	if (invocation->json)
		print_json(json_array_get(mounts, 0));
	else
		print_mounts(mounts);
	return EXIT_OK;
}

static void print_blockers(const json_t *blockers) {
	AUTO(table_clear) Table table = { .indent = 2 };

	table_headings(&table, "PID USER HOLDS KILLABLE EXECUTABLE");
	for (size_t i = 0; i < json_array_size(blockers); i++) {
		const json_t *blocker = json_array_get(blockers, i);
		const json_t *holds = json_object_get(blocker, "holds");
		const char *exe = get_text(blocker, "exe");
		AUTO(buffer_clear) Buffer ways = {};

		for (size_t j = 0; j < json_array_size(holds); j++)
			buffer_printf(&ways, "%s%s", j > 0 ? "," : "", get_text_at(holds, j));
		table_row(&table);
		table_cell(&table, STYLE_PLAIN, "%lld", get_int(blocker, "pid"));
		table_cell(&table, STYLE_PLAIN, "%s", get_text(blocker, "user"));
		table_cell(&table, STYLE_PLAIN, "%s", buffer_text(&ways));
		table_cell(&table, STYLE_PLAIN, "%s", get_bool(blocker, "killable") ? "yes" : "no");
		table_cell(&table, STYLE_PLAIN, "%s", *exe ? exe : "unknown");
	}
	table_print(&table);
}

static int report_outcome(const Invocation *invocation, const json_t *outcome) {
	const json_t *blockers = json_object_get(outcome, "blockers");
	const char *status = get_text(outcome, "status");
	bool ok = streq(status, "ok");

	if (invocation->json) {
		print_json(outcome);
	} else if (!ok || !invocation->quiet) {
		print(STYLE_BOLD, "%s ", get_text(outcome, "name"));
		print(style_of(status), "%s", status);
		print(STYLE_PLAIN, ": %s\n", get_text(outcome, "message"));
		if (json_array_size(blockers) > 0)
			print_blockers(blockers);
		else
			print_block(2, get_text(outcome, "output"));
	}
	return ok ? EXIT_OK : streq(status, "blocked") ? EXIT_BLOCKED : EXIT_ERROR;
}

static int request(const Invocation *invocation, bool attach) {
	const Call call = { attach ? "Mount" : "Unmount", WATCH_INTERFACE,
			    invocation->timeout ?: MOUNT_TIMEOUT, .may_prompt = true };
	AUTO(client_clear) Client client = {};
	AUTO_JSON json_t *reply = NULL;

	int status = open_mount(&client, invocation);
	if (status != EXIT_OK)
		return status;

	int r = attach ? client_call(&client, &call, &reply, "")
		       : client_call(&client, &call, &reply, "a{sv}", 3, "force", "b", invocation->force,
				     "lazy", "b", invocation->lazy, "kill_blockers", "b",
				     invocation->kill_blockers);
	return r < 0 ? report_failure(&client, r) : report_outcome(invocation, json_array_get(reply, 0));
}

int run_mount(const Invocation *invocation) {
	return request(invocation, true);
}

int run_umount(const Invocation *invocation) {
	return request(invocation, false);
}
