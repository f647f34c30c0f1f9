#include "base/bus.h"

#include "base/buffer.h"

int bus_connect_socket(const char *path, sd_bus **ret) {
	AUTO(sd_bus_close_unref) sd_bus *bus = NULL;
	AUTO(buffer_clear) Buffer address = {};

	/* Any byte of a D-Bus address may be escaped, and many have to be. */
	buffer_puts(&address, "unix:path=");
	for (const char *byte = path; *byte; byte++)
		buffer_printf(&address, "%%%02x", (unsigned char)*byte);

	int r = sd_bus_new(&bus);
	if (r >= 0)
		r = sd_bus_set_address(bus, address.data);
	if (r >= 0)
		r = sd_bus_start(bus);
	if (r < 0)
		return r;
	*ret = MOVE(bus);
	return 0;
}
