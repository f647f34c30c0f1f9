#pragma once

/* sd-bus, with automatic release of its objects. */

#include <systemd/sd-bus.h>

#include "base/macro.h"

DEFINE_AUTO(sd_bus, sd_bus_close_unref)
DEFINE_AUTO(sd_bus_message, sd_bus_message_unref)
DEFINE_AUTO(sd_bus_slot, sd_bus_slot_unref)
DEFINE_AUTO(sd_event, sd_event_unref)
DEFINE_AUTO_CLEAR(sd_bus_error, sd_bus_error_free)

/* Signals that sd-bus itself makes up about the connection. */
#define BUS_LOCAL "org.freedesktop.DBus.Local"
#define BUS_DRIVER "org.freedesktop.DBus"
#define BUS_DRIVER_PATH "/org/freedesktop/DBus"
#define BUS_PROPERTIES "org.freedesktop.DBus.Properties"

/* A direct connection to whatever listens there, with no bus in between. */
int bus_connect_socket(const char *path, sd_bus **ret);

/* Whether its arguments come to about that many bytes at most. It leaves a received message rewound. */
bool bus_message_fits(sd_bus_message *message, size_t size);
