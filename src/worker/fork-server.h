#pragma once

/*
 * Workers are forked by a small process of their own. It is a fresh execution of the daemon's binary
 * with an empty environment, so it has no thread, no configuration and no secret for them to inherit.
 */

#include "base/error.h"
#include "worker/job.h"

/* The argument with which the binary is executed to serve; main() must then call fork_server_main(). */
#define FORK_SERVER_VERB "fork-server"

/* Serves until the daemon goes away. `kinds` is NULL-terminated. */
int fork_server_main(const JobKind *const *kinds);

/* The daemon's side. The server is started when it is needed, and again if it has died. */
typedef struct ForkServer ForkServer;

ForkServer *fork_server_new(const char *program);
void fork_server_free(ForkServer *server);

/* Asks for a worker on copies of these descriptors. If none comes to be, the bell is closed. */
int fork_server_request(ForkServer *server, Privilege privilege, int channel, int bell, Error *error);
/* Kills a server that does not answer. */
void fork_server_replace(ForkServer *server);
