#include "wizard/interfaces.h"

#include <net/if.h>

#include "base/interfaces.h"
#include "base/text.h"
#include "check/network/link.h"
#include "check/run.h"

#define ROUTE_TIMEOUT (5 * SECOND)

/* The watch that will be written is the best judge of that. */
static bool has_default_route(Arena *arena, const char *interface, const char *family) {
	AUTO(issues_clear) Issues issues = {};
	AUTO(check_result_clear) CheckResult result = {};
	Parser parser = { .arena = arena, .issues = &issues, .scope = "global" };
	Node *definition = node_new(arena, NODE_MAP, (Where){});
	Check check;

	node_append(definition, "type", node_new_scalar(arena, "route", definition->at));
	node_append(definition, "family", node_new_scalar(arena, family, definition->at));
	node_append(definition, "interface", node_new_scalar(arena, interface, definition->at));
	if (!check_parse(&parser, definition, "route", &check))
		return false;
	check.timeout = ROUTE_TIMEOUT;
	check_execute(&check, &(CheckContext){}, &result);
	return result.status == CHECK_OK;
}

static Interface examine(Arena *arena, const struct ifaddrs *entry) {
	AUTO(strings_clear) Strings facts = {};
	AUTO(strings_clear) Strings addresses = {};
	Link link = {};
	Interface interface = {
		.name = arena_strdup(arena, entry->ifa_name),
		.is_up = (entry->ifa_flags & IFF_UP) && (entry->ifa_flags & IFF_RUNNING),
		.routes_ipv4 = has_default_route(arena, entry->ifa_name, "ipv4"),
		.routes_ipv6 = has_default_route(arena, entry->ifa_name, "ipv6"),
	};

	strings_add(&facts, interface.is_up ? "up" : "down");
	text_copy(link.name, sizeof link.name, entry->ifa_name);
	link_list_addresses(&link, &addresses);
	FOR_EACH (address, addresses)
		strings_add(&facts, *address);
	if (interface.routes_ipv4 || interface.routes_ipv6)
		strings_add(&facts, "default route");

	AUTO_FREE char *description = strings_join(&facts, ", ");
	interface.description = arena_strdup(arena, description);
	return interface;
}

int interfaces_list(Arena *arena, Interfaces *ret, Error *error) {
	AUTO(freeifaddrs) struct ifaddrs *entries = NULL;
	Interfaces all = {};

	if (getifaddrs(&entries) < 0)
		return error_set_errno(error, -errno, "the kernel does not answer");
	/* Each has one entry for the link itself, with no address if it is a tunnel. */
	for (const struct ifaddrs *entry = entries; entry; entry = entry->ifa_next)
		if (!(entry->ifa_flags & IFF_LOOPBACK) &&
		    (!entry->ifa_addr || entry->ifa_addr->sa_family == AF_PACKET))
			*ARENA_PUSH(arena, all) = examine(arena, entry);
	*ret = all;
	return 0;
}
