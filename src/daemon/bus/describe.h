#pragma once

/* Everything about the daemon, a service or a watch in one dictionary, from what is known already. */

#include "daemon/bus/call.h"
#include "daemon/meters.h"

/* describe-service.c. These fill an open a{sv}. */
void put_service_summary(Writer *writer, const Service *service);
void put_consumption(Writer *writer, const Consumption *consumption);
/* NULL if there is no reading. */
const Consumption *consumption_of(const Service *service);

/* describe-watch.c. An aa{sv} of those that have changed since that moment of clock_now(). */
void write_watch_summaries(Writer *writer, const Manager *manager, usec_t since);

/* describe-daemon.c. Each an a{sv}. */
void write_daemon_summary(Writer *writer, const Manager *manager);
void write_host_summary(Writer *writer, BusServer *server);
