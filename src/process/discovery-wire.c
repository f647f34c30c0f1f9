/* A Discovery on its way to a worker. */

#include "process/discover.h"

/* Keeps the request within a job's size. Those beyond it are still found through the unit's group. */
#define REMEMBERED_MAX 4096

void discovery_encode(const Discovery *discovery, Buffer *message) {
	size_t n_remembered = MIN(discovery->remembered.count, REMEMBERED_MAX);

	identity_encode(discovery->identity, message);
	wire_put_int(message, discovery->main_pid);
	wire_put_text(message, discovery->cgroup);
	wire_put_int(message, discovery->under_systemd);
	wire_put_text(message, discovery->openrc_service);
	wire_put_int(message, discovery->with_details);
	wire_put_int(message, discovery->asked_at);
	wire_put_strings(message, &discovery->authority.only_if.users);
	wire_put_strings(message, &discovery->authority.only_if.exe_any);
	wire_put_int(message, discovery->authority.strict_selectors);
	wire_put_int(message, (int64_t)n_remembered);
	for (size_t i = 0; i < n_remembered; i++) {
		wire_put_int(message, discovery->remembered.items[i].pid);
		wire_put_int(message, (int64_t)discovery->remembered.items[i].start_ticks);
	}
}

const Discovery *discovery_decode(Arena *arena, Wire *wire) {
	Identity *identity = ARENA_NEW(arena, Identity);
	Discovery *discovery = ARENA_NEW(arena, Discovery);

	identity_decode(arena, wire, identity);
	discovery->identity = identity;
	discovery->main_pid = (pid_t)wire_get_int(wire);
	discovery->cgroup = wire_get_text(wire);
	discovery->under_systemd = wire_get_int(wire);
	discovery->openrc_service = wire_get_text(wire);
	discovery->with_details = wire_get_int(wire);
	discovery->asked_at = wire_get_int(wire);
	discovery->authority.only_if.users = wire_get_strings_in(arena, wire);
	discovery->authority.only_if.exe_any = wire_get_strings_in(arena, wire);
	discovery->authority.strict_selectors = wire_get_int(wire);
	for (size_t left = wire_get_count(wire); left > 0; left--) {
		ProcessHandle *handle = ARENA_PUSH(arena, discovery->remembered);
		handle->pid = (pid_t)wire_get_int(wire);
		handle->start_ticks = wire_get_int(wire);
	}
	return discovery;
}
