#pragma once

/* Serves the manager and its services on the system bus and on the private socket. */

#include "daemon/manager.h"

typedef struct BusServer BusServer;

/* Only the socket must work now. The system bus is joined whenever it is there, and again after it was gone.
 */
int bus_server_new(Manager *manager, bool join_system_bus, BusServer **ret, Error *error);
void bus_server_free(BusServer *server);

/* Tells whoever activated a daemon that cannot start that its configuration is to blame. It blocks. */
void bus_refuse_waiting_callers(void);
