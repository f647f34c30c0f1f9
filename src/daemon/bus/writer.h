#pragma once

/*
 * Fills a message. The first error sticks, so a caller looks once, at the end. Every string passes the
 * sanitiser here: one invalid byte would get the daemon thrown off the bus.
 */

#include "base/bus.h"
#include "base/clock.h"
#include "base/strings.h"

typedef struct Writer {
	sd_bus_message *message;
	int error;
} Writer;

/* For a method that answers at once. It returns what reply_send() does, which releases the message. */
Writer reply_begin(sd_bus_message *call);
int reply_send(Writer *reply);

void write_open(Writer *writer, char type, const char *contents);
void write_close(Writer *writer);
/* NULL is written as "". */
void write_text(Writer *writer, const char *text);
void write_strings(Writer *writer, const Strings *list);
void write_boolean(Writer *writer, bool value);
/* `type` is 'u', 't' or 'x'. */
void write_number(Writer *writer, char type, int64_t value);

/* Opens one entry of an a{sv}, for a value of that signature. */
void put_open(Writer *writer, const char *key, const char *signature);
void put_close(Writer *writer);

void put_text(Writer *writer, const char *key, const char *text);
void put_boolean(Writer *writer, const char *key, bool value);
void put_number(Writer *writer, const char *key, char type, int64_t value);
void put_real(Writer *writer, const char *key, double value);
void put_strings(Writer *writer, const char *key, const Strings *list);

/* An a{sv} and an aa{sv}. Each is ended by put_nested_close(). */
void put_dictionary_open(Writer *writer, const char *key);
void put_list_open(Writer *writer, const char *key);
void put_nested_close(Writer *writer);

/* These leave the entry out if the value is empty or false. */
void put_text_if_any(Writer *writer, const char *key, const char *text);
void put_lines_if_any(Writer *writer, const char *key, const char *lines);
void put_time_if_any(Writer *writer, const char *key, usec_t wall);
void put_flag(Writer *writer, const char *key, bool value);

/* Defines a getter that calls `write` with those arguments, in which `object` is the vtable's userdata. */
#define PROPERTY_GETTER(name, Type, object, write, ...)                                                      \
	static int name(sd_bus *bus, const char *path, const char *interface, const char *property,          \
			sd_bus_message *reply, void *userdata, sd_bus_error *error) {                        \
		const Type *object = userdata;                                                               \
		Writer writer = { reply };                                                                   \
		write(&writer, __VA_ARGS__);                                                                 \
		return writer.error;                                                                         \
	}
