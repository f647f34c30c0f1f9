#include "daemon/bus/writer.h"

#include "base/text.h"

#define TEXT_MAX 8192

static void note(Writer *writer, int r) {
	if (r < 0 && writer->error == 0)
		writer->error = r;
}

Writer reply_begin(sd_bus_message *call) {
	Writer reply = {};

	int r = sd_bus_message_new_method_return(call, &reply.message);
	reply.error = r < 0 ? r : 0;
	return reply;
}

int reply_send(Writer *reply) {
	AUTO(sd_bus_message_unref) sd_bus_message *message = MOVE(reply->message);

	return reply->error < 0 ? reply->error : sd_bus_send(NULL, message, NULL);
}

void write_open(Writer *writer, char type, const char *contents) {
	if (writer->error == 0)
		note(writer, sd_bus_message_open_container(writer->message, type, contents));
}

void write_close(Writer *writer) {
	if (writer->error == 0)
		note(writer, sd_bus_message_close_container(writer->message));
}

static void write_basic(Writer *writer, char type, const void *value) {
	if (writer->error == 0)
		note(writer, sd_bus_message_append_basic(writer->message, type, value));
}

static void write_sanitized(Writer *writer, const char *text, TextForm form) {
	AUTO_FREE char *clean = text_sanitize(text, form, TEXT_MAX);
	write_basic(writer, 's', clean);
}

void write_text(Writer *writer, const char *text) {
	write_sanitized(writer, text, TEXT_LINE);
}

void write_strings(Writer *writer, const Strings *list) {
	write_open(writer, 'a', "s");
	FOR_EACH (item, *list)
		write_text(writer, *item);
	write_close(writer);
}

void write_boolean(Writer *writer, bool value) {
	write_basic(writer, 'b', &(int){ value });
}

void write_number(Writer *writer, char type, int64_t value) {
	if (type == 'u')
		write_basic(writer, type, &(uint32_t){ (uint32_t)value });
	else
		write_basic(writer, type, &value);
}

void put_open(Writer *writer, const char *key, const char *signature) {
	write_open(writer, 'e', "sv");
	write_text(writer, key);
	write_open(writer, 'v', signature);
}

void put_close(Writer *writer) {
	write_close(writer);
	write_close(writer);
}

void put_text(Writer *writer, const char *key, const char *text) {
	put_open(writer, key, "s");
	write_text(writer, text);
	put_close(writer);
}

void put_boolean(Writer *writer, const char *key, bool value) {
	put_open(writer, key, "b");
	write_boolean(writer, value);
	put_close(writer);
}

void put_number(Writer *writer, const char *key, char type, int64_t value) {
	put_open(writer, key, (const char[]){ type, '\0' });
	write_number(writer, type, value);
	put_close(writer);
}

void put_real(Writer *writer, const char *key, double value) {
	put_open(writer, key, "d");
	write_basic(writer, 'd', &value);
	put_close(writer);
}

void put_text_if_any(Writer *writer, const char *key, const char *text) {
	if (!is_empty(text))
		put_text(writer, key, text);
}

void put_lines_if_any(Writer *writer, const char *key, const char *lines) {
	if (is_empty(lines))
		return;
	put_open(writer, key, "s");
	write_sanitized(writer, lines, TEXT_LINES);
	put_close(writer);
}

void put_flag(Writer *writer, const char *key, bool value) {
	if (value)
		put_boolean(writer, key, true);
}

void put_dictionary_open(Writer *writer, const char *key) {
	put_open(writer, key, "a{sv}");
	write_open(writer, 'a', "{sv}");
}

void put_list_open(Writer *writer, const char *key) {
	put_open(writer, key, "aa{sv}");
	write_open(writer, 'a', "a{sv}");
}

void put_nested_close(Writer *writer) {
	write_close(writer);
	put_close(writer);
}

void put_strings(Writer *writer, const char *key, const Strings *list) {
	put_open(writer, key, "as");
	write_strings(writer, list);
	put_close(writer);
}

void put_time_if_any(Writer *writer, const char *key, usec_t wall) {
	if (wall > 0)
		put_number(writer, key, 't', wall);
}
