#include "process/roster.h"

#define DESCRIBED_MAX 4

const char *const member_source_names[] = {
	[SOURCE_BACKEND] = "backend",       [SOURCE_PIDFILE] = "pidfile", [SOURCE_SELECTOR] = "command_match",
	[SOURCE_REMEMBERED] = "remembered", [SOURCE_CHILD] = "child",
};

static void member_clear(Member *member) {
	process_clear(&member->process);
	free(member->role);
	free(member->selector);
	free(member->user);
	free(member->group);
	strings_clear(&member->arguments);
}

void roster_clear(Roster *roster) {
	FOR_EACH (member, *roster)
		member_clear(member);
	free(roster->items);
	strings_clear(&roster->warnings);
	*roster = (Roster){};
}

const Member *roster_principal(const Roster *roster) {
	return roster->count > 0 && roster->items[0].principal ? roster->items : NULL;
}

void roster_drop_if(Roster *roster, bool (*unwanted)(const Member *member)) {
	size_t kept = 0;

	FOR_EACH (member, *roster) {
		if (unwanted(member))
			member_clear(member);
		else
			roster->items[kept++] = *member;
	}
	roster->count = kept;
}

static bool is_delegated(const Member *member) {
	return member->delegated;
}

void roster_drop_delegated(Roster *roster) {
	roster_drop_if(roster, is_delegated);
}

char *roster_describe(const Roster *roster) {
	Buffer text = {};

	for (size_t i = 0; i < MIN(roster->count, DESCRIBED_MAX); i++) {
		const Process *process = &roster->items[i].process;
		buffer_separate(&text, ", ");
		buffer_printf(&text, "pid %d (%s)", process->stat.handle.pid,
			      process->exe ?: process->exe_previous ?: "unknown executable");
	}
	if (roster->count > DESCRIBED_MAX)
		buffer_printf(&text, " and %zu more", roster->count - DESCRIBED_MAX);
	return buffer_take(&text);
}

void roster_encode(const Roster *roster, Buffer *message) {
	wire_put_strings(message, &roster->warnings);
	wire_put_int(message, (int64_t)roster->count);
	FOR_EACH (member, *roster) {
		wire_put_int(message, member->process.stat.handle.pid);
		wire_put_int(message, (int64_t)member->process.stat.handle.start_ticks);
		wire_put_int(message, member->process.stat.ppid);
		wire_put_int(message, member->process.uid);
		wire_put_int(message, member->process.gid);
		wire_put_text(message, member->process.exe);
		wire_put_text(message, member->process.exe_previous);
		wire_put_int(message, member->source);
		wire_put_text(message, member->role);
		wire_put_text(message, member->selector);
		wire_put_text(message, member->user);
		wire_put_text(message, member->group);
		wire_put_strings(message, &member->arguments);
		wire_put_int(message, member->principal);
		wire_put_int(message, member->in_pidfile);
		wire_put_int(message, member->strict);
		wire_put_int(message, member->delegated);
		wire_put_int(message, member->in_login);
		wire_put_int(message, member->killable);
		wire_put_int(message, member->stray);
	}
}

int roster_decode(Wire *wire, Roster *ret) {
	AUTO(roster_clear) Roster roster = { .warnings = wire_get_strings(wire) };

	for (size_t left = wire_get_count(wire); left > 0 && !wire->broken; left--) {
		Member *member = PUSH(roster);
		member->process.stat.handle.pid = (pid_t)wire_get_int(wire);
		member->process.stat.handle.start_ticks = wire_get_int(wire);
		member->process.stat.ppid = (pid_t)wire_get_int(wire);
		member->process.uid = wire_get_int(wire);
		member->process.gid = wire_get_int(wire);
		member->process.exe = xstrdup(wire_get_text(wire));
		member->process.exe_previous = xstrdup(wire_get_text(wire));
		member->source = (MemberSource)wire_get_int(wire);
		member->role = xstrdup(wire_get_text(wire));
		member->selector = xstrdup(wire_get_text(wire));
		member->user = xstrdup(wire_get_text(wire));
		member->group = xstrdup(wire_get_text(wire));
		member->arguments = wire_get_strings(wire);
		member->principal = wire_get_int(wire);
		member->in_pidfile = wire_get_int(wire);
		member->strict = wire_get_int(wire);
		member->delegated = wire_get_int(wire);
		member->in_login = wire_get_int(wire);
		member->killable = wire_get_int(wire);
		member->stray = wire_get_int(wire);
		wire->broken |= member->source > SOURCE_CHILD;
	}
	if (wire->broken)
		return -EBADMSG;
	*ret = MOVE(roster);
	return 0;
}
