#pragma once

#include <sys/types.h>

#include "base/macro.h"

typedef enum Transport {
	TRANSPORT_TCP,
	TRANSPORT_UDP,
} Transport;

typedef struct SocketRow {
	const char *address; /* the local one, in hexadecimal words of 32 bits in the host's byte order */
	unsigned port;       /* the local one */
	unsigned state;      /* such as TCP_LISTEN */
	uint64_t inode;
} SocketRow;

typedef void (*SocketVisit)(const SocketRow *row, void *userdata);

/* Every IPv4 and IPv6 socket in the network namespace that the process is in. */
int sockets_visit(pid_t pid, Transport transport, SocketVisit visit, void *userdata);
/* If `host` is an address or localhost, whether a client of that reaches the socket. Otherwise true. */
bool socket_is_reached_at(const SocketRow *row, const char *host);
/* The local address as people write it. */
char *socket_describe_address(const SocketRow *row);

typedef struct Inodes {
	uint64_t *items;
	size_t count;
} Inodes;

/* Asks many processes about one port. The kernel's tables are slow to read, so neighbours share them. */
typedef struct PortSearch {
	Transport transport;
	unsigned port;
	const char *host; /* if it is an address or localhost, sockets that it cannot reach do not count */
	char *network;    /* the namespace that `sockets` are of */
	Inodes sockets;
} PortSearch;

void port_search_clear(PortSearch *search);
DEFINE_AUTO_CLEAR(PortSearch, port_search_clear)

/* Whether the process holds a socket that listens (for UDP: is bound) on the port: 1, 0 or an error. */
int port_search_test(PortSearch *search, pid_t pid);
int process_listens(pid_t pid, Transport transport, unsigned port);

/* Appends the inode of each socket that the process has a descriptor of. */
int process_list_sockets(pid_t pid, Inodes *sockets);

/* How many TCP sockets the process itself holds that do not listen. */
int process_count_connections(pid_t pid, uint64_t *ret);
