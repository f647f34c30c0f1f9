#include "process/sockets.h"

#include <arpa/inet.h>
#include <netinet/tcp.h>

#include "base/stream.h"
#include "base/text.h"
#include "process/proc.h"

/* Columns of /proc/net/tcp and its siblings. */
enum {
	COLUMN_LOCAL = 1,
	COLUMN_STATE = 3,
	COLUMN_INODE = 9,
};

/* In place of a port: the sockets that do not listen, wherever they are. */
#define CONNECTIONS 0
#define WORD_DIGITS 8

static void inodes_clear(Inodes *inodes) {
	free(inodes->items);
	*inodes = (Inodes){};
}

static int compare_inodes(const void *a, const void *b) {
	return (*(const uint64_t *)a > *(const uint64_t *)b) - (*(const uint64_t *)a < *(const uint64_t *)b);
}

static int read_table(pid_t pid, const char *table, SocketVisit visit, void *userdata) {
	AUTO_FREE char *path = proc_path(pid, table);
	AUTO(fclose) FILE *file = fopen(path, "re");
	char line[512];

	/* A kernel without IPv6 has no such table. */
	if (!file)
		return errno == ENOENT ? 0 : -errno;
	while (fgets(line, sizeof line, file)) {
		const char *columns[COLUMN_INODE + 1];
		char *rest = NULL;
		for (size_t i = 0; i < COUNT(columns); i++)
			columns[i] = strtok_r(i == 0 ? line : NULL, " \n", &rest) ?: "";

		char *colon = strchr(columns[COLUMN_LOCAL], ':');
		if (!colon)
			continue;
		*colon = '\0';
		const SocketRow row = {
			.address = columns[COLUMN_LOCAL],
			.port = strtoul(colon + 1, NULL, 16),
			.state = strtoul(columns[COLUMN_STATE], NULL, 16),
			.inode = strtoull(columns[COLUMN_INODE], NULL, 10),
		};
		visit(&row, userdata);
	}
	return ferror(file) ? -EIO : 0;
}

int sockets_visit(pid_t pid, Transport transport, SocketVisit visit, void *userdata) {
	static const char *const tables[][2] = {
		[TRANSPORT_TCP] = { "net/tcp", "net/tcp6" },
		[TRANSPORT_UDP] = { "net/udp", "net/udp6" },
	};

	int r = read_table(pid, tables[transport][0], visit, userdata);
	return r < 0 ? r : read_table(pid, tables[transport][1], visit, userdata);
}

/* Here an IPv4 address is always in its mapped form, ::ffff:A.B.C.D. */
static struct in6_addr mapped(uint32_t ipv4) {
	return (struct in6_addr){ .s6_addr32 = { 0, 0, htonl(0xffff), ipv4 } };
}

static bool parse_address(const char *text, struct in6_addr *ret) {
	struct in_addr ipv4;

	if (inet_pton(AF_INET, text, &ipv4) <= 0)
		return inet_pton(AF_INET6, text, ret) > 0;
	*ret = mapped(ipv4.s_addr);
	return true;
}

static struct in6_addr address_of(const SocketRow *row) {
	size_t n_words = strlen(row->address) / WORD_DIGITS;
	struct in6_addr address = {};

	for (size_t i = 0; i < MIN(n_words, COUNT(address.s6_addr32)); i++) {
		char word[WORD_DIGITS + 1] = {};

		memcpy(word, row->address + i * WORD_DIGITS, WORD_DIGITS);
		address.s6_addr32[i] = strtoul(word, NULL, 16);
	}
	return n_words == 1 ? mapped(address.s6_addr32[0]) : address;
}

static bool is_wildcard(const struct in6_addr *address) {
	return IN6_IS_ADDR_UNSPECIFIED(address) ||
	       (IN6_IS_ADDR_V4MAPPED(address) && address->s6_addr32[3] == INADDR_ANY);
}

/* The table does not tell whether a socket on :: also takes IPv4, so that is assumed. */
bool socket_is_reached_at(const SocketRow *row, const char *host) {
	struct in6_addr bound = address_of(row);
	struct in6_addr wanted;

	if (streq(host, "localhost"))
		return socket_is_reached_at(row, "127.0.0.1") || socket_is_reached_at(row, "::1");
	if (!host || !parse_address(host, &wanted) || is_wildcard(&wanted))
		return true;
	if (is_wildcard(&bound))
		return !IN6_IS_ADDR_V4MAPPED(&bound) || IN6_IS_ADDR_V4MAPPED(&wanted);
	return IN6_ARE_ADDR_EQUAL(&bound, &wanted);
}

char *socket_describe_address(const SocketRow *row) {
	const struct in6_addr address = address_of(row);
	char text[INET6_ADDRSTRLEN] = "";

	if (IN6_IS_ADDR_V4MAPPED(&address))
		inet_ntop(AF_INET, &address.s6_addr32[3], text, sizeof text);
	else
		inet_ntop(AF_INET6, &address, text, sizeof text);
	return xstrdup(text);
}

static void collect(const SocketRow *row, void *userdata) {
	PortSearch *search = userdata;
	bool listens = search->transport == TRANSPORT_UDP || row->state == TCP_LISTEN;
	bool fits = listens && row->port == search->port && socket_is_reached_at(row, search->host);

	if (search->port == CONNECTIONS ? !listens : fits)
		*PUSH(search->sockets) = row->inode;
}

/* Those of the whole network namespace that the process is in, sorted. */
static int find_sockets(pid_t pid, PortSearch *search) {
	int r = sockets_visit(pid, search->transport, collect, search);

	if (search->sockets.count > 1)
		qsort(search->sockets.items, search->sockets.count, sizeof(uint64_t), compare_inodes);
	return r;
}

/* 1, or 0 if the descriptor is no socket or has been closed. */
static int read_socket_inode(pid_t pid, const char *descriptor, uint64_t *ret) {
	AUTO_FREE char *name = xformat("fd/%s", descriptor);
	AUTO_FREE char *target = NULL;

	int r = proc_read_link(pid, name, &target);
	if (r < 0)
		return r == -ESRCH || r == -ENAMETOOLONG ? 0 : r;

	const char *number = after_prefix(target, "socket:[");
	if (number)
		*ret = strtoull(number, NULL, 10);
	return number != NULL;
}

int process_list_sockets(pid_t pid, Inodes *sockets) {
	AUTO(strings_clear) Strings descriptors = {};

	int r = proc_list(pid, "fd", &descriptors);
	for (size_t i = 0; r >= 0 && i < descriptors.count; i++) {
		uint64_t inode;
		r = read_socket_inode(pid, descriptors.items[i], &inode);
		if (r > 0)
			*PUSH(*sockets) = inode;
	}
	return MIN(r, 0);
}

/* How many of the sockets the process holds, but no more than `enough`. */
static int count_held(pid_t pid, const Inodes *sockets, int enough) {
	AUTO(strings_clear) Strings descriptors = {};
	int count = 0;

	if (sockets->count == 0)
		return 0;
	int r = proc_list(pid, "fd", &descriptors);
	if (r < 0)
		return r;

	/* Several descriptors may stand for one socket. */
	AUTO_FREE bool *seen = xcalloc(sockets->count, sizeof(bool));
	for (size_t i = 0; i < descriptors.count && count < enough; i++) {
		uint64_t inode;
		r = read_socket_inode(pid, descriptors.items[i], &inode);
		if (r < 0)
			return r;
		if (r == 0)
			continue;

		const uint64_t *found =
			bsearch(&inode, sockets->items, sockets->count, sizeof inode, compare_inodes);
		if (found && !seen[found - sockets->items]) {
			seen[found - sockets->items] = true;
			count++;
		}
	}
	return count;
}

void port_search_clear(PortSearch *search) {
	replace_string(&search->network, NULL);
	inodes_clear(&search->sockets);
}

static char *network_of(pid_t pid) {
	char *network = NULL;

	proc_read_link(pid, "ns/net", &network);
	return network;
}

int port_search_test(PortSearch *search, pid_t pid) {
	AUTO_FREE char *network = network_of(pid);

	if (!network || !streq(network, search->network)) {
		port_search_clear(search);
		int r = find_sockets(pid, search);
		if (r < 0)
			return r;
		/* Asked again, because a process that has exited meanwhile shows empty tables. */
		search->network = network_of(pid);
	}
	return count_held(pid, &search->sockets, 1);
}

int process_listens(pid_t pid, Transport transport, unsigned port) {
	AUTO(port_search_clear) PortSearch search = { .transport = transport, .port = port };
	return port_search_test(&search, pid);
}

int process_count_connections(pid_t pid, uint64_t *ret) {
	AUTO(port_search_clear) PortSearch search = { .transport = TRANSPORT_TCP, .port = CONNECTIONS };

	int r = find_sockets(pid, &search);
	if (r >= 0)
		r = count_held(pid, &search.sockets, INT32_MAX);
	if (r < 0)
		return r;
	*ret = r;
	return 0;
}
