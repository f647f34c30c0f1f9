#include "base/bus-json.h"
#include "base/text.h"
#include "check/host/version.h"
#include "daemon/bus/call.h"
#include "daemon/inventories.h"

/* A version_short command may print anything, so only a number that is found in it passes. */
static void put_for_anyone(Writer *writer, const json_t *item, const Listing *listing) {
	AUTO_FREE char *number = version_find(get_text(item, "version_short"), VERSION_PARTS_MAX);
	bool is_faulty = strings_contains(&listing->faulty, get_text(item, "name"));

	put_text(writer, "version_short", number);
	put_text(writer, "status", is_faulty ? "error: its document is faulty" : get_text(item, "status"));
}

static void put_for_authorised(Writer *writer, const json_t *item) {
	put_text(writer, "version_short", get_text(item, "version_short"));
	put_text(writer, "status", get_text(item, "status"));
	put_text_if_any(writer, "version", get_text(item, "version"));
	put_lines_if_any(writer, "output", get_text(item, "output"));
}

static void write_item(Writer *writer, const json_t *item, const Listing *listing, Audience audience) {
	write_open(writer, 'a', "{sv}");
	put_text(writer, "name", get_text(item, "name"));
	put_text(writer, "display_name", get_text(item, "display_name"));
	put_text(writer, "category", get_text(item, "category"));
	put_text(writer, "binary", get_text(item, "binary"));
	put_text(writer, "permissions", get_text(item, "permissions"));
	put_text(writer, "user", get_text(item, "user"));
	put_text(writer, "group", get_text(item, "group"));
	put_text(writer, "version_source", get_text(item, "version_source"));
	put_boolean(writer, "installed", get_bool(item, "installed"));
	put_boolean(writer, "ok", get_bool(item, "ok"));
	if (audience == FOR_AUTHORISED)
		put_for_authorised(writer, item);
	else
		put_for_anyone(writer, item, listing);
	write_close(writer);
}

static void on_listed(const Listing *listing, void *userdata) {
	Call *call = userdata;

	if (listing->failure) {
		const char *details = call->audience == FOR_AUTHORISED ? listing->details : NULL;
		call_fail(call, SD_BUS_ERROR_FAILED, "The inventory cannot be taken: %s%s%s",
			  listing->failure, details ? ":\n" : "", details ?: "");
		return;
	}
	Writer reply = call_writer(call);
	write_open(&reply, 'a', "a{sv}");
	for (size_t i = 0; i < json_array_size(listing->items); i++)
		write_item(&reply, json_array_get(listing->items, i), listing, call->audience);
	write_close(&reply);
	call_reply(call, &reply);
}

static void get_inventory(Call *call) {
	const char *name = "";

	sd_bus_message_rewind(call->message, true);
	sd_bus_message_read(call->message, "s", &name);

	int kind = table_index(inventory_kind_names, name);
	if (kind < 0 || kind == INVENTORY_PATTERNS)
		call_fail(call, SD_BUS_ERROR_INVALID_ARGS, "The kind must be services, apps or libs");
	else
		call->work = inventories_ask(call->server->inventories, kind, on_listed, call);
}

int method_get_inventory(sd_bus_message *message, void *server, sd_bus_error *error) {
	return call_begin(server, message, NULL, (Access){ MANAGE_SERVICES, "inspect", .optional = true },
			  get_inventory, error);
}
