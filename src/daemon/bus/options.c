#include "daemon/bus/options.h"

#include "base/text.h"

static int read_value(sd_bus_message *message, const Option *option, void *target) {
	const char signature[] = { option->type, '\0' };
	void *slot = (char *)target + option->offset;
	int truth = 0;

	if (option->type != 'b')
		return sd_bus_message_read(message, "v", signature, slot);
	int r = sd_bus_message_read(message, "v", signature, &truth);
	*(bool *)slot = truth;
	return r;
}

static int read_option(sd_bus_message *message, const Option *table, void *target, sd_bus_error *error) {
	const char *name;

	int r = sd_bus_message_read(message, "s", &name);
	if (r < 0)
		return r;
	while (table->name && !streq(table->name, name))
		table++;
	if (!table->name)
		return sd_bus_error_setf(error, SD_BUS_ERROR_INVALID_ARGS, "Unknown option '%s'", name);
	if (read_value(message, table, target) < 0)
		return sd_bus_error_setf(error, SD_BUS_ERROR_INVALID_ARGS,
					 "The option '%s' must have the type '%c'", name, table->type);
	return sd_bus_message_exit_container(message);
}

int options_read(sd_bus_message *message, const Option *table, void *target, sd_bus_error *error) {
	int r = sd_bus_message_rewind(message, true);

	if (r >= 0)
		r = sd_bus_message_enter_container(message, 'a', "{sv}");
	while (r >= 0 && (r = sd_bus_message_enter_container(message, 'e', "sv")) > 0)
		r = read_option(message, table, target, error);
	return r;
}
