#pragma once

/* libmicrohttpd on our loop, and the limits that keep clients from using it up. */

#include "base/error.h"
#include "web/exchange.h"

/* A listening socket. It blocks while it looks a host name up. */
int server_listen(const char *address, const char *port, Error *error);
/* Takes the socket. */
int server_start(Site *site, int listener, Error *error);
