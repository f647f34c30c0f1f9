/* The bus never learns that the daemon it activated has failed, and would let the callers time out. */

#include "daemon/bus/internal.h"

#define BUS_TIMEOUT (2 * SECOND)

static int refuse_call(sd_bus_message *message, void *userdata, sd_bus_error *error) {
	if (!sd_bus_message_is_method_call(message, NULL, NULL))
		return 0;
	return sd_bus_error_set(
		error, ERROR_INVALID_CONFIGURATION,
		"sermod cannot start, because its configuration is invalid; see 'sermoctl config validate'");
}

static void round_trip(sd_bus *bus) {
	sd_bus_call_method(bus, BUS_DRIVER, BUS_DRIVER_PATH, BUS_DRIVER, "GetId", NULL, NULL, "");
}

void bus_refuse_waiting_callers(void) {
	AUTO(sd_bus_close_unref) sd_bus *bus = NULL;

	if (sd_bus_open_system(&bus) < 0 || sd_bus_set_method_call_timeout(bus, BUS_TIMEOUT) < 0 ||
	    sd_bus_add_filter(bus, NULL, refuse_call, NULL) < 0 ||
	    sd_bus_request_name(bus, SERMO_BUS_NAME, 0) < 0)
		return;
	/* The calls that were waiting for the name have all arrived by the end of a round trip. */
	round_trip(bus);
	while (sd_bus_process(bus, NULL) > 0)
		continue;
	round_trip(bus);
}
