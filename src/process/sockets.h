#pragma once

#include <sys/types.h>

typedef enum Transport {
	TRANSPORT_TCP,
	TRANSPORT_UDP,
} Transport;

/* Whether the process holds a socket that listens (for UDP: is bound) on the port: 1, 0 or an error. */
int process_listens(pid_t pid, Transport transport, unsigned port);
