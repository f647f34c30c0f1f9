#pragma once

/* The names of sermod on the bus; the XML in dbus/ says what stands behind them. */

#define SERMO_BUS_NAME "org.sermo.Manager1"
#define MANAGER_PATH "/org/sermo/Manager1"
#define MANAGER_INTERFACE "org.sermo.Manager1"
#define SERVICES_PATH MANAGER_PATH "/service"
#define SERVICE_INTERFACE "org.sermo.Manager1.Service"
#define WATCHES_PATH MANAGER_PATH "/watch"
#define WATCH_INTERFACE "org.sermo.Manager1.Watch"

/* Only on the connection to sermo-web, and no public interface; see daemon/bus/web-peer.c. */
#define WEB_INTERFACE "org.sermo.Manager1.Web"

#define ERROR_NO_SUCH_WATCH "org.sermo.Manager1.Error.NoSuchWatch"
#define ERROR_NO_SUCH_HEARTBEAT "org.sermo.Manager1.Error.NoSuchHeartbeat"
#define ERROR_NO_SUCH_SERVICE "org.sermo.Manager1.Error.NoSuchService"
#define ERROR_NO_SUCH_NOTIFIER "org.sermo.Manager1.Error.NoSuchNotifier"
#define ERROR_NO_SUCH_MOUNT "org.sermo.Manager1.Error.NoSuchMount"
#define ERROR_NO_SUCH_BUTTON "org.sermo.Manager1.Error.NoSuchButton"
#define ERROR_NO_SUCH_CHECK "org.sermo.Manager1.Error.NoSuchCheck"
#define ERROR_INVALID_CONFIGURATION "org.sermo.Manager1.Error.InvalidConfiguration"
