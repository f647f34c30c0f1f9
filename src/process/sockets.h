#pragma once

#include <sys/types.h>

#include "base/macro.h"

typedef enum Transport {
	TRANSPORT_TCP,
	TRANSPORT_UDP,
} Transport;

typedef struct Inodes {
	uint64_t *items;
	size_t count;
} Inodes;

/* Asks many processes about one port. The kernel's tables are slow to read, so neighbours share them. */
typedef struct PortSearch {
	Transport transport;
	unsigned port;
	char *network; /* the namespace that `sockets` are of */
	Inodes sockets;
} PortSearch;

void port_search_clear(PortSearch *search);
DEFINE_AUTO_CLEAR(PortSearch, port_search_clear)

/* Whether the process holds a socket that listens (for UDP: is bound) on the port: 1, 0 or an error. */
int port_search_test(PortSearch *search, pid_t pid);
int process_listens(pid_t pid, Transport transport, unsigned port);

/* How many TCP sockets the process itself holds that do not listen. */
int process_count_connections(pid_t pid, uint64_t *ret);
