#include "check/network/egress.h"

#include <arpa/inet.h>
#include <net/if.h>
#include <netinet/ether.h>
#include <netpacket/packet.h>

#include "base/interfaces.h"
#include "base/text.h"

#define INTERFACES_MAX 16

const char *const interface_match_names[] = { "any", "all", NULL };

/* An address of any family that an interface can have. */
typedef struct Label {
	int family; /* AF_UNSPEC for a name */
	union {
		struct in_addr ipv4;
		struct in6_addr ipv6;
		struct ether_addr mac;
	};
} Label;

static Label label_of(const char *text) {
	Label label = {};

	if (inet_pton(AF_INET, text, &label.ipv4) > 0)
		label.family = AF_INET;
	else if (inet_pton(AF_INET6, text, &label.ipv6) > 0)
		label.family = AF_INET6;
	else if (strlen(text) == strlen("00:00:00:00:00:00") && ether_aton_r(text, &label.mac))
		label.family = AF_PACKET;
	return label;
}

static void parse_interfaces(Parser *parser, const Node *node, const Field *field, void *target) {
	Strings *interfaces = target;

	field_type_strings.parse(parser, node, &(Field){ .min = 1 }, interfaces);
	if (interfaces->count > INTERFACES_MAX)
		parser_error(parser, node, "at most %d interfaces can be tried", INTERFACES_MAX);
	FOR_EACH (interface, *interfaces)
		if (label_of(*interface).family == AF_UNSPEC &&
		    (strlen(*interface) >= IFNAMSIZ || strpbrk(*interface, " /") ||
		     !text_is_clean(*interface)))
			parser_error(parser, node, "expected an interface's name, address or MAC");
}

const FieldType field_type_interfaces = { "string or list", parse_interfaces };

static bool has_label(const struct sockaddr *address, const Label *label) {
	const struct sockaddr_in *ipv4 = (const void *)address;
	const struct sockaddr_in6 *ipv6 = (const void *)address;
	const struct sockaddr_ll *link = (const void *)address;

	if (!address || address->sa_family != label->family)
		return false;
	if (label->family == AF_INET)
		return ipv4->sin_addr.s_addr == label->ipv4.s_addr;
	if (label->family == AF_INET6)
		return IN6_ARE_ADDR_EQUAL(&ipv6->sin6_addr, &label->ipv6);
	return link->sll_halen == ETH_ALEN && memcmp(link->sll_addr, &label->mac, ETH_ALEN) == 0;
}

/* The name of the interface that a name, address or MAC stands for, or NULL with the result concluded. */
static char *egress_find_device(const char *interface, CheckResult *result) {
	AUTO(freeifaddrs) struct ifaddrs *entries = NULL;
	Label label = label_of(interface);

	if (getifaddrs(&entries) < 0) {
		check_conclude(result, CHECK_UNAVAILABLE, "cannot list the interfaces: %s",
			       errno_text(errno));
		return NULL;
	}
	/* An address may be listed under an alias such as eth0:1. */
	for (const struct ifaddrs *entry = entries; entry; entry = entry->ifa_next)
		if (label.family == AF_UNSPEC ? streq(entry->ifa_name, interface)
					      : has_label(entry->ifa_addr, &label))
			return xstrndup(entry->ifa_name, strcspn(entry->ifa_name, ":"));
	check_conclude(result, CHECK_UNAVAILABLE, "there is no interface %s", interface);
	return NULL;
}

/* Under `any`: a server that answered, or may have on a way that we could not try, is not proven dead. */
static int weight(CheckStatus status) {
	if (status == CHECK_NOT_OK)
		return 1;
	return status == CHECK_UNAVAILABLE ? 2 : 3;
}

static CheckContext share_time(const CheckContext *context, size_t n_sharing) {
	CheckContext share = *context;
	usec_t now = clock_now();

	share.deadline = now + (context->deadline - now) / (usec_t)n_sharing;
	share.timeout = MAX(share.deadline - now + MSEC / 2, MSEC) / MSEC * MSEC;
	return share;
}

static void add_outcomes(const Egress *egress, const Strings *outcomes, CheckResult *result) {
	for (size_t i = 0; i < outcomes->count; i++) {
		AUTO_FREE char *name = xformat("interfaces.%s", egress->interfaces.items[i]);
		check_add_text(result, name, outcomes->items[i]);
	}
}

void egress_try(const Egress *egress, EgressAttempt attempt, const void *config, const CheckContext *context,
		CheckResult *result) {
	AUTO(check_result_clear) CheckResult kept = {};
	AUTO(strings_clear) Strings outcomes = {};
	size_t count = egress->interfaces.count;
	bool decided = false;

	if (count == 0) {
		attempt(config, NULL, context, result);
		return;
	}
	for (size_t i = 0; i < count && !decided; i++) {
		AUTO(check_result_clear) CheckResult tried = {};
		CheckContext share = share_time(context, count - i);

		check_result_assign(&tried, result);
		AUTO_FREE char *device = egress_find_device(egress->interfaces.items[i], &tried);
		if (device)
			attempt(config, device, &share, &tried);
		strings_add(&outcomes, tried.status == CHECK_OK ? "ok" : tried.message);
		if (device)
			check_conclude(&tried, tried.status, "%s (through %s)", tried.message, device);

		decided = (tried.status == CHECK_OK) == (egress->match == INTERFACE_ANY);
		if (i == 0 || decided || egress->match == INTERFACE_ALL ||
		    weight(tried.status) > weight(kept.status)) {
			check_result_clear(&kept);
			kept = MOVE(tried);
		}
	}
	check_result_clear(result);
	*result = MOVE(kept);
	add_outcomes(egress, &outcomes, result);
}
