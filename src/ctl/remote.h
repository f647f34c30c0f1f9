#pragma once

/* The system bus of another host, over SSH, or of a container: what -H and -M name. */

#include <systemd/sd-bus.h>

#include "ctl/invocation.h"

/*
 * These admit less than sd-bus does. It hands any name to ssh, which may put it into a ProxyCommand, and it
 * drops a container's name that it dislikes, and so connects to the host around that container.
 */
bool remote_host_is_valid(const char *text);
bool remote_machine_is_valid(const char *text);

/* Over SSH this only starts ssh, so a failure shows as a connection that is lost before the first reply. */
int remote_open(const Invocation *invocation, sd_bus **ret, Error *error);
/* Why the connection was lost before the first reply. */
const char *remote_why_closed(const Invocation *invocation);
