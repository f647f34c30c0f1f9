#include "web/gather.h"

typedef struct Gathering {
	const Part *part;
	usec_t since;
	ExchangeFn done;
} Gathering;

static void ask_for_part(Exchange *exchange);

static void on_part(Exchange *exchange, json_t *values) {
	json_object_set(exchange->document, exchange->gathering->part++->key, json_array_get(values, 0));
	ask_for_part(exchange);
}

static void on_optional_part_failed(Exchange *exchange, const sd_bus_error *error) {
	AUTO_FREE char *key = xformat("%s_error", exchange->gathering->part++->key);

	set_text(exchange->document, key, error->message ?: error->name);
	ask_for_part(exchange);
}

static void ask_for_part(Exchange *exchange) {
	const Gathering *gathering = exchange->gathering;
	const Part *part = gathering->part;

	if (!part->key) {
		gathering->done(exchange);
		return;
	}
	sd_bus_message *message = uplink_message(exchange, part->object, part->member);
	if (part->append)
		part->append(message, part, gathering->since);
	uplink_ask(exchange, LANE_READ, message, on_part, part->is_optional ? on_optional_part_failed : NULL);
}

void gather(Exchange *exchange, const Part *parts, usec_t since, ExchangeFn done) {
	exchange->document = exchange->document ?: json_object();
	exchange->gathering = exchange->gathering ?: NEW(Gathering);
	*exchange->gathering = (Gathering){ parts, since, done };
	ask_for_part(exchange);
}

void append_no_options(sd_bus_message *message, const Part *part, usec_t since) {
	sd_bus_message_append(message, "a{sv}", 0);
}
