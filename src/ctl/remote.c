#include "ctl/remote.h"

#include <unistd.h>

#include "base/regex.h"
#include "base/spawn.h"
#include "base/text.h"

#define WORD "[A-Za-z0-9_][A-Za-z0-9_.-]*"
#define IPV6_ADDRESS "\\[[0-9A-Fa-f:][0-9A-Fa-f:.]*(%" WORD ")?\\]"
#define LABEL "[A-Za-z0-9]([A-Za-z0-9-]*[A-Za-z0-9])?"
#define MACHINE "(?=.{1,64}\\z)" LABEL "(\\." LABEL ")*"
/* sd-bus would take it for a port. */
#define NO_NUMBER "(?![0-9]+\\z)"

static bool matches(const char *pattern, const char *text) {
	AUTO(arena_free) Arena *arena = arena_new();
	const Regex *regex;

	return regex_compile(arena, pattern, &regex, NULL) >= 0 && regex_match(regex, text, strlen(text)) > 0;
}

bool remote_host_is_valid(const char *text) {
	return matches("^(" WORD "@)?(" WORD "|" IPV6_ADDRESS ")(:[0-9]{1,5})?(/" NO_NUMBER MACHINE ")?\\z",
		       text);
}

bool remote_machine_is_valid(const char *text) {
	return matches("^(" WORD "@)?(\\.host|" MACHINE ")\\z", text);
}

/* sd-bus says nothing if it cannot execute the program that is to carry the connection. */
static int need_program(const char *name, Error *error) {
	AUTO(strings_clear) Strings environment = {};

	strings_take(&environment, xformat("PATH=%s", getenv("PATH") ?: SPAWN_PATH));
	AUTO_FREE char *path = find_program(name, &environment);
	return path ? 0 : error_set(error, -ENOENT, "that takes %s, which is not installed here", name);
}

static int open_host(const char *host, sd_bus **ret, Error *error) {
	int r = need_program("ssh", error);
	if (r < 0)
		return r;

	r = sd_bus_open_system_remote(ret, host);
	return r < 0 ? error_set_errno(error, r, "cannot run ssh") : 0;
}

static int open_machine(const char *machine, sd_bus **ret, Error *error) {
	int r = sd_bus_open_system_machine(ret, machine);

	if (r >= 0)
		return 0;
	if (r == -EHOSTDOWN)
		return error_set(error, r,
				 "no container of that name runs; 'machinectl list' shows those that do");
	if ((r == -EPERM || r == -EACCES) && geteuid() != 0)
		return error_set(error, r, "only root may enter a container");
	if (r == -ENOENT || r == -ECONNREFUSED)
		return error_set(error, r, "the container has no system bus");
	return error_set_errno(error, r, "cannot enter the container");
}

int remote_open(const Invocation *invocation, sd_bus **ret, Error *error) {
	if (invocation->host)
		return open_host(invocation->host, ret, error);
	return open_machine(invocation->machine, ret, error);
}

const char *remote_why_closed(const Invocation *invocation) {
	if (invocation->host && strchr(invocation->host, '/'))
		return "ssh failed, or its user found no such container there that it may enter";
	if (invocation->host)
		return "ssh failed, or found no systemd-stdio-bridge or no system bus there";
	if (strchr(invocation->machine, '@'))
		return "systemd-run could not reach the container's system bus as that user";
	return "the container's system bus closed the connection";
}
