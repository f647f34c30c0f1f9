#include "base/bus.h"

#include <errno.h>
#include <string.h>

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

/* Adds the rest of the current container. D-Bus limits how deep they nest. */
static int measure(sd_bus_message *message, size_t limit, size_t *size) {
	const char *contents;
	char type;
	int r;

	while ((r = sd_bus_message_peek_type(message, &type, &contents)) > 0) {
		union {
			const char *text;
			uint64_t number;
		} value;

		*size += sizeof value;
		if (contents)
			r = sd_bus_message_enter_container(message, type, contents);
		else
			r = sd_bus_message_read_basic(message, type, &value);
		if (r >= 0 && contents)
			r = measure(message, limit, size) ?: sd_bus_message_exit_container(message);
		else if (r >= 0 && strchr("sog", type))
			*size += strlen(value.text);
		if (r < 0 || *size > limit)
			return -EMSGSIZE;
	}
	return r;
}

bool bus_message_fits(sd_bus_message *message, size_t size) {
	size_t measured = 0;

	bool fits = sd_bus_message_rewind(message, true) >= 0 && measure(message, size, &measured) >= 0;
	sd_bus_message_rewind(message, true);
	return fits;
}
