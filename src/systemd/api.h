#pragma once

/* systemd's D-Bus API: where it is, how units are named in it, and what their properties mean. */

#include "backend/unit.h"
#include "base/bus.h"
#include "base/error.h"

#define SYSTEMD_NAME "org.freedesktop.systemd1"
#define SYSTEMD_PATH "/org/freedesktop/systemd1"
#define SYSTEMD_MANAGER "org.freedesktop.systemd1.Manager"
#define SYSTEMD_UNIT "org.freedesktop.systemd1.Unit"
#define SYSTEMD_SERVICE "org.freedesktop.systemd1.Service"

/* How the names of the generator's units begin. */
#define FENCE_PREFIX "sermo-fence@"
#define HEALTHY_PREFIX "sermo-healthy"

/*
 * Root talks to PID 1 directly, so that supervision does not depend on the bus, which may itself be
 * the service to restart. Everyone else uses the system bus.
 */
int systemd_connect(sd_bus **ret);

/* `systemctl daemon-reload`. It blocks until systemd is done. */
int systemd_reload(Error *error);

char *systemd_unit_name(const char *name);
/* The unit that holds the locks of this .service while it runs. */
char *systemd_fence_name(const char *unit);
bool systemd_unit_is_generated(const char *unit);
/* Reading an object at this path loads the unit, so an unloaded one needs no special care. */
char *systemd_unit_path(const char *unit);

/* Applies an a{sv} of unit properties: all of them, or those of a PropertiesChanged signal. */
int systemd_read_properties(sd_bus_message *message, UnitState *state);

typedef struct PropertyName {
	const char *interface;
	const char *member;
} PropertyName;

/* Those that a .service's state is made of, except for `enabled`. Returns false past the last. */
bool systemd_name_property(size_t index, PropertyName *ret);
/* Applies the answer to a Get of that one. */
int systemd_read_property(sd_bus_message *message, size_t index, UnitState *state);
