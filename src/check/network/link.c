#include "check/network/link.h"

#include <arpa/inet.h>
#include <linux/rtnetlink.h>
#include <unistd.h>

#include "base/interfaces.h"
#include "base/text.h"
#include "check/kernel.h"
#include "check/network/netlink.h"

/* 169.254.0.0/16 */
#define LINK_LOCAL_PREFIX 0xa9fe

static int64_t find_number(const struct nlmsghdr *message, uint16_t type) {
	const struct nlattr *number = netlink_find(message, sizeof(struct ifinfomsg), type, sizeof(uint32_t));

	return number ? (int64_t)mnl_attr_get_u32(number) : -1;
}

static void copy_mac(Link *link, const struct nlattr *address) {
	const uint8_t *bytes = mnl_attr_get_payload(address);
	AUTO(buffer_clear) Buffer text = {};

	for (size_t i = 0; i < mnl_attr_get_payload_len(address); i++) {
		buffer_separate(&text, ":");
		buffer_printf(&text, "%02x", bytes[i]);
	}
	text_copy(link->mac, sizeof link->mac, buffer_text(&text));
}

static void visit(const struct nlmsghdr *message, void *findings) {
	const struct ifinfomsg *header = mnl_nlmsg_get_payload(message);
	const struct nlattr *address = netlink_find(message, sizeof *header, IFLA_ADDRESS, 1);
	const struct nlattr *info = netlink_find(message, sizeof *header, IFLA_LINKINFO, 0);
	const struct nlattr *kind = info ? netlink_find_in(mnl_attr_get_payload(info),
							   mnl_attr_get_payload_len(info), IFLA_INFO_KIND, 1)
					 : NULL;
	Link *link = findings;

	link->is_up = (header->ifi_flags & IFF_UP) && (header->ifi_flags & IFF_RUNNING);
	link->mtu = find_number(message, IFLA_MTU);
	link->carrier_changes = find_number(message, IFLA_CARRIER_CHANGES);
	if (address)
		copy_mac(link, address);
	if (kind && mnl_attr_validate(kind, MNL_TYPE_NUL_STRING) >= 0)
		text_copy(link->kind, sizeof link->kind, mnl_attr_get_str(kind));
}

int link_find(const char *name, usec_t deadline, Link *ret) {
	unsigned index = if_nametoindex(name);
	Link link = {};
	const NetlinkQuery query = {
		.bus = NETLINK_ROUTE,
		.type = RTM_GETLINK,
		.flags = NLM_F_ACK,
		.header = &(struct ifinfomsg){ .ifi_index = (int)index },
		.header_size = sizeof(struct ifinfomsg),
		.visit = visit,
		.findings = &link,
		.findings_size = sizeof link,
	};

	/* `name` may be an alternative one, which /sys and the list of addresses do not know. */
	if (index == 0 || !if_indextoname(index, link.name))
		return errno == ENXIO ? -ENODEV : -errno;
	int r = netlink_ask(&query, deadline);
	if (r < 0)
		return r;
	*ret = link;
	return 0;
}

/* NULL if it is link-local, or no IP address at all. */
static const void *routable_address(const struct sockaddr *address) {
	if (address && address->sa_family == AF_INET) {
		const struct in_addr *ipv4 = &((const struct sockaddr_in *)address)->sin_addr;
		return ntohl(ipv4->s_addr) >> 16 == LINK_LOCAL_PREFIX ? NULL : ipv4;
	}
	if (address && address->sa_family == AF_INET6) {
		const struct in6_addr *ipv6 = &((const struct sockaddr_in6 *)address)->sin6_addr;
		return IN6_IS_ADDR_LINKLOCAL(ipv6) ? NULL : ipv6;
	}
	return NULL;
}

static bool belongs_to(const struct ifaddrs *entry, const char *name) {
	/* An address may carry a label, such as "eth0:1". */
	const char *label = after_prefix(entry->ifa_name, name);

	return label && (!*label || *label == ':');
}

int link_list_addresses(const Link *link, Strings *ret) {
	AUTO(freeifaddrs) struct ifaddrs *all = NULL;
	Strings found = {};

	if (getifaddrs(&all) < 0)
		return -errno;
	for (const struct ifaddrs *entry = all; entry; entry = entry->ifa_next) {
		const void *address = routable_address(entry->ifa_addr);
		char text[INET6_ADDRSTRLEN];

		if (belongs_to(entry, link->name) && address &&
		    inet_ntop(entry->ifa_addr->sa_family, address, text, sizeof text))
			strings_add(&found, text);
	}
	strings_sort(&found);
	*ret = found;
	return 0;
}

int link_find_ipv4(const char *name, struct in_addr *ret) {
	AUTO(freeifaddrs) struct ifaddrs *all = NULL;

	if (getifaddrs(&all) < 0)
		return -errno;
	for (const struct ifaddrs *entry = all; entry; entry = entry->ifa_next) {
		if (belongs_to(entry, name) && entry->ifa_addr && entry->ifa_addr->sa_family == AF_INET) {
			*ret = ((const struct sockaddr_in *)entry->ifa_addr)->sin_addr;
			return 0;
		}
	}
	return -EADDRNOTAVAIL;
}

int link_read_integer(const Link *link, const char *file, int64_t *ret) {
	AUTO_FREE char *path = kernel_path("/sys/class/net/%s/%s", link->name, file);

	return kernel_read_integer(path, ret);
}

static void add_link_target(const Link *link, const char *file, const char *datum, CheckResult *result) {
	AUTO_FREE char *path = kernel_path("/sys/class/net/%s/%s", link->name, file);
	char target[PATH_MAX] = {};

	if (readlink(path, target, sizeof target - 1) > 0)
		check_add_text(result, datum, basename(target));
}

void link_describe(const Link *link, CheckResult *result) {
	AUTO_FREE char *duplex_path = kernel_path("/sys/class/net/%s/duplex", link->name);
	AUTO_FREE char *duplex = NULL;

	if (link->mtu >= 0)
		check_add_integer(result, "mtu", link->mtu);
	if (link->carrier_changes >= 0)
		check_add_integer(result, "carrier_changes", link->carrier_changes);
	if (*link->mac)
		check_add_text(result, "mac", link->mac);
	if (*link->kind)
		check_add_text(result, "kind", link->kind);
	if (kernel_read_text(duplex_path, &duplex) >= 0)
		check_add_text(result, "duplex", duplex);
	add_link_target(link, "device/driver", "driver", result);
	add_link_target(link, "device/subsystem", "bus", result);
}
