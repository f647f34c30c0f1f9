#include "base/bus-json.h"

#include "base/quantity.h"
#include "base/text.h"

static int read_value(sd_bus_message *message, const char *key, json_t **ret);

static json_t *clean_string(const char *text) {
	AUTO_FREE char *clean = text_sanitize(text, TEXT_LINES, TEXT_MAX);
	return json_string(clean);
}

static json_t *convert_uint64(const char *key, uint64_t value) {
	json_int_t clamped = (json_int_t)MIN(value, INT64_MAX);
	bool is_time = streq(key, "time") || ends_with(key, "_at") || ends_with(key, "At");

	if (!is_time)
		return json_integer(clamped);
	return value == 0 ? json_null() : json_string(format_timestamp(clamped).text);
}

static int read_basic(sd_bus_message *message, char type, const char *key, json_t **ret) {
	union {
		const char *text;
		int boolean;
		uint32_t u;
		int32_t i;
		uint64_t t;
		int64_t x;
		double d;
	} value = {};

	int r = sd_bus_message_read_basic(message, type, &value);
	if (r < 0)
		return r;

	switch (type) {
	case SD_BUS_TYPE_STRING:
	case SD_BUS_TYPE_OBJECT_PATH:
		*ret = clean_string(value.text);
		break;
	case SD_BUS_TYPE_BOOLEAN:
		*ret = json_boolean(value.boolean);
		break;
	case SD_BUS_TYPE_UINT32:
		*ret = json_integer(value.u);
		break;
	case SD_BUS_TYPE_INT32:
		*ret = json_integer(value.i);
		break;
	case SD_BUS_TYPE_UINT64:
		*ret = convert_uint64(key, value.t);
		break;
	case SD_BUS_TYPE_INT64:
		*ret = json_integer(value.x);
		break;
	case SD_BUS_TYPE_DOUBLE:
		/* JSON has no infinity. */
		*ret = json_real(value.d) ?: json_null();
		break;
	default:
		/* A later daemon may add keys of any type. */
		*ret = json_null();
	}
	return 0;
}

static int read_items(sd_bus_message *message, json_t **ret) {
	AUTO_JSON json_t *array = json_array();
	int r;

	while ((r = sd_bus_message_at_end(message, false)) == 0) {
		json_t *item;
		r = read_value(message, "", &item);
		if (r < 0)
			return r;
		json_array_append_new(array, item);
	}
	if (r < 0)
		return r;
	*ret = MOVE(array);
	return 0;
}

static int read_entries(sd_bus_message *message, json_t **ret) {
	AUTO_JSON json_t *object = json_object();
	int r;

	while ((r = sd_bus_message_at_end(message, false)) == 0) {
		AUTO_JSON json_t *key = NULL;
		AUTO_JSON json_t *value = NULL;

		r = sd_bus_message_enter_container(message, SD_BUS_TYPE_DICT_ENTRY, NULL);
		if (r >= 0)
			r = read_value(message, "", &key);
		if (r >= 0)
			r = read_value(message, json_string_value(key) ?: "", &value);
		if (r >= 0)
			r = sd_bus_message_exit_container(message);
		if (r < 0)
			return r;
		if (json_is_string(key) && !json_is_null(value))
			json_object_set(object, json_string_value(key), value);
	}
	if (r < 0)
		return r;
	*ret = MOVE(object);
	return 0;
}

/* sd-bus limits how deep containers nest, and with that this recursion. */
static int read_value(sd_bus_message *message, const char *key, json_t **ret) {
	AUTO_JSON json_t *value = NULL;
	const char *contents;
	char type;

	int r = sd_bus_message_peek_type(message, &type, &contents);
	if (r <= 0)
		return r ?: -EBADMSG;
	if (!contents)
		return read_basic(message, type, key, ret);

	bool dictionary = type == SD_BUS_TYPE_ARRAY && contents[0] == SD_BUS_TYPE_DICT_ENTRY_BEGIN;
	r = sd_bus_message_enter_container(message, type, contents);
	if (r < 0)
		return r;
	if (type == SD_BUS_TYPE_VARIANT)
		r = read_value(message, key, &value);
	else
		r = dictionary ? read_entries(message, &value) : read_items(message, &value);
	if (r >= 0)
		r = sd_bus_message_exit_container(message);
	if (r < 0)
		return r;
	*ret = MOVE(value);
	return 0;
}

int message_to_json(sd_bus_message *message, json_t **ret) {
	return read_items(message, ret);
}

const char *get_text(const json_t *object, const char *key) {
	return json_string_value(json_object_get(object, key)) ?: "";
}

const char *get_text_at(const json_t *array, size_t index) {
	return json_string_value(json_array_get(array, index)) ?: "";
}

long long get_int(const json_t *object, const char *key) {
	return json_integer_value(json_object_get(object, key));
}

double get_real(const json_t *object, const char *key) {
	return json_number_value(json_object_get(object, key));
}

bool get_bool(const json_t *object, const char *key) {
	return json_is_true(json_object_get(object, key));
}

void set_text(json_t *object, const char *key, const char *text) {
	json_object_set_new(object, key, clean_string(text));
}

void set_optional_text(json_t *object, const char *key, const char *text) {
	if (!is_empty(text))
		set_text(object, key, text);
}
