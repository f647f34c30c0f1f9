/* The members of a watch that has `mount`. */

#include "base/text.h"
#include "daemon/bus/call.h"
#include "daemon/bus/options.h"
#include "daemon/watch/mount-count.h"
#include "daemon/watch/mounting.h"

/* In the order of MountVerb. */
static const char *const mount_methods[] = { "Mount", "Unmount", "GetBlockers", "AlertBlockers", NULL };

static const Option unmount_options[] = {
	{ "force", 'b', offsetof(MountRequest, force) },
	{ "lazy", 'b', offsetof(MountRequest, lazy) },
	{ "kill_blockers", 'b', offsetof(MountRequest, kill_blockers) },
	{},
};

static void put_mount(Writer *writer, const WatchSpec *spec, uint32_t users) {
	put_text(writer, "name", spec->name);
	put_text(writer, "path", spec->mount.path);
	put_boolean(writer, "mounted", users > 0);
	put_number(writer, "refcount", 'u', users);
}

void write_mount_status(Writer *writer, const Watch *watch) {
	MountCount count = {};

	write_open(writer, 'a', "{sv}");
	if (watch->spec->mount.path) {
		int r = mount_count_read(watch->manager->site.runtime, &watch->spec->mount, &count, NULL);

		put_mount(writer, watch->spec, count.users);
		put_text(writer, "state", r < 0 ? "unknown" : count.users > 0 ? "mounted" : "unmounted");
	}
	write_close(writer);
}

int method_list_mounts(sd_bus_message *message, void *server, sd_bus_error *error) {
	const Manager *manager = ((BusServer *)server)->manager;
	Writer reply = reply_begin(message);

	write_open(&reply, 'a', "a{sv}");
	FOR_EACH (spec, manager->generation->watches)
		if (spec->mount.path)
			write_mount_status(&reply, watches_find(manager, spec->name));
	write_close(&reply);
	return reply_send(&reply);
}

static Datum datum_of(const Incident *blocker, const char *name) {
	const Datum *datum = data_find(&blocker->data, name);

	return datum ? *datum : (Datum){};
}

static void write_blockers(Writer *writer, const Incidents *blockers) {
	write_open(writer, 'a', "a{sv}");
	FOR_EACH (blocker, *blockers) {
		AUTO_FREE char *holds = xstrdup(datum_of(blocker, "holds").text ?: "");
		AUTO(strings_clear) Strings ways = {};

		for (char *rest = holds; rest;)
			strings_add(&ways, strsep(&rest, ","));
		write_open(writer, 'a', "{sv}");
		put_number(writer, "pid", 'u', datum_of(blocker, "pid").integer);
		put_text(writer, "exe", datum_of(blocker, "exe").text);
		put_number(writer, "uid", 'u', datum_of(blocker, "uid").integer);
		put_text(writer, "user", datum_of(blocker, "user").text);
		put_open(writer, "holds", "as");
		write_strings(writer, &ways);
		put_close(writer);
		put_boolean(writer, "killable", datum_of(blocker, "killable").integer);
		write_close(writer);
	}
	write_close(writer);
}

static void on_blockers(const MountOutcome *outcome, void *userdata) {
	Call *call = userdata;

	if (!streq(outcome->status, "ok")) {
		call_fail(call, SD_BUS_ERROR_FAILED, "Cannot find the blockers: %s", outcome->message);
		return;
	}
	Writer reply = call_writer(call);
	write_blockers(&reply, outcome->blockers);
	call_reply(call, &reply);
}

static void on_outcome(const MountOutcome *outcome, void *userdata) {
	Call *call = userdata;
	Writer reply = call_writer(call);

	call_log(call, outcome->status, outcome->message);
	write_open(&reply, 'a', "{sv}");
	put_mount(&reply, outcome->spec, outcome->users);
	put_text(&reply, "action", mount_verb_names[outcome->verb]);
	put_text(&reply, "status", outcome->status);
	put_text(&reply, "message", outcome->message);
	put_lines_if_any(&reply, "output", outcome->output);
	put_boolean(&reply, "forced", outcome->forced);
	put_boolean(&reply, "lazy", outcome->lazy);
	put_open(&reply, "signalled", "au");
	write_open(&reply, 'a', "u");
	FOR_EACH (pid, outcome->signalled)
		write_number(&reply, 'u', *pid);
	write_close(&reply);
	put_close(&reply);
	put_open(&reply, "blockers", "aa{sv}");
	write_blockers(&reply, outcome->blockers);
	put_close(&reply);
	write_close(&reply);
	call_reply(call, &reply);
}

static int read_request(sd_bus_message *message, MountRequest *ret, sd_bus_error *error) {
	*ret = (MountRequest){ .verb = (MountVerb)table_index(mount_methods,
							      sd_bus_message_get_member(message)) };
	return ret->verb == VERB_UMOUNT ? options_read(message, unmount_options, ret, error) : 0;
}

static void run_request(Call *call) {
	Watch *watch = call->watch;
	MountRequest request;

	read_request(call->message, &request, NULL);
	if (!watch->spec->mount.path)
		call_fail(call, ERROR_NO_SUCH_MOUNT, "The watch %s has no 'mount'", watch->name);
	else if (!watch->spec->enabled)
		call_fail(call, SD_BUS_ERROR_FAILED, "%s is disabled by 'enabled: false'", watch->name);
	else
		call->work = mounting_start(watch, &request, &call->caller,
					    request.verb == VERB_BLOCKERS ? on_blockers : on_outcome, call);
}

int method_run_mount_request(sd_bus_message *message, void *watch, sd_bus_error *error) {
	MountRequest request;

	int r = read_request(message, &request, error);
	if (r < 0)
		return r;

	const Access access = { request.verb == VERB_BLOCKERS ? MANAGE_SERVICES : ADMINISTER,
				mount_verb_names[request.verb] };
	return watch_call_begin(message, watch, access, run_request, error);
}
