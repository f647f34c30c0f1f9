#pragma once

/*
 * The daemon's dictionaries use the field names of --json and of the web's routes, so a client turns a reply
 * into JSON once and works with that. A missing member reads as empty, zero or false.
 */

#include <systemd/sd-bus.h>

#include "base/json.h"
#include "base/macro.h"

/* The longest text that is passed on. */
#define TEXT_MAX ((size_t)1024 * 1024)

#define AUTO_JSON AUTO(json_decref)

/*
 * The message's arguments as an array. Dictionaries become objects, and structures arrays. A time
 * (type t, under "time" or a key that ends in "_at" or "At") becomes RFC 3339, or is left out if 0.
 */
int message_to_json(sd_bus_message *message, json_t **ret);

/* Never NULL. */
const char *get_text(const json_t *object, const char *key);
const char *get_text_at(const json_t *array, size_t index);
long long get_int(const json_t *object, const char *key);
double get_real(const json_t *object, const char *key);
bool get_bool(const json_t *object, const char *key);

void set_text(json_t *object, const char *key, const char *text);
/* Sets nothing if the text is empty. */
void set_optional_text(json_t *object, const char *key, const char *text);
