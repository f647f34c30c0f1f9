#include "daemon/web/visitor.h"

#include <arpa/inet.h>

#include "base/text.h"

#define MAPPED_IPV4_AT 12
#define IPV6_NETWORK_BYTES 8

static bool is_port_suffix(const char *text) {
	return !*text || (*text == ':' && !text[1 + strspn(text + 1, "0123456789")]);
}

static bool is_same_name(const char *name, const char *configured) {
	size_t length = strlen(configured) - ends_with(configured, ".");

	return strncasecmp(name, configured, length) == 0 && (!name[length] || streq(name + length, "."));
}

bool visitor_host_is_allowed(const WebSettings *settings, const char *host_header) {
	bool is_bracketed = *host_header == '[';
	const char *start = host_header + is_bracketed;
	size_t length = strcspn(start, is_bracketed ? "]" : ":");
	AUTO_FREE char *name = xstrndup(start, length);
	struct in6_addr literal;

	if (is_bracketed)
		return start[length] && is_port_suffix(start + length + 1) &&
		       inet_pton(AF_INET6, name, &literal) > 0;
	if (length == 0 || !is_port_suffix(start + length))
		return false;
	FOR_EACH (allowed, settings->allowed_hosts)
		if (is_same_name(name, *allowed))
			return true;
	return inet_pton(AF_INET, name, &literal) > 0 || is_same_name(name, "localhost") ||
	       is_same_name(name, settings->address);
}

/* An IPv4 address is mapped, so that it compares equal in either spelling. */
static bool parse_address(const char *text, struct in6_addr *ret) {
	AUTO_FREE char *mapped = xformat("%s%s", strchr(text, ':') ? "" : "::ffff:", text);
	struct in6_addr address;

	if (inet_pton(AF_INET6, mapped, &address) <= 0 || !*text)
		return false;
	*ret = address;
	return true;
}

static bool is_trusted(const WebSettings *settings, const struct in6_addr *address) {
	struct in6_addr proxy;

	FOR_EACH (text, settings->trusted_proxies)
		if (parse_address(*text, &proxy) && IN6_ARE_ADDR_EQUAL(&proxy, address))
			return true;
	return false;
}

static struct in6_addr network_of(struct in6_addr address) {
	bool is_ipv4 = IN6_IS_ADDR_V4MAPPED(&address);

	if (IN6_IS_ADDR_LOOPBACK(&address) || (is_ipv4 && address.s6_addr[MAPPED_IPV4_AT] == IN_LOOPBACKNET))
		return in6addr_loopback;
	for (size_t i = IPV6_NETWORK_BYTES; !is_ipv4 && i < sizeof address.s6_addr; i++)
		address.s6_addr[i] = 0;
	return address;
}

ClientAddress visitor_address(const WebSettings *settings, const char *peer, const char *forwarded_for) {
	AUTO_FREE char *hops = xstrdup(forwarded_for);
	struct in6_addr address = {};

	parse_address(peer, &address);
	/* Each proxy appends whom it heard from, so what stands further left is only the client's word. */
	while (is_trusted(settings, &address)) {
		char *comma = strrchr(hops, ',');
		if (!parse_address(text_trim(comma ? comma + 1 : hops), &address) || !comma)
			break;
		*comma = '\0';
	}

	ClientAddress client = { .network = network_of(address) };
	if (IN6_IS_ADDR_V4MAPPED(&address))
		inet_ntop(AF_INET, &address.s6_addr[MAPPED_IPV4_AT], client.text, sizeof client.text);
	else
		inet_ntop(AF_INET6, &address, client.text, sizeof client.text);
	return client;
}
