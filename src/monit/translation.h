#pragma once

/* What the translators share: the documents so far, and the means to build them. All is in the arena. */

#include "base/hashmap.h"
#include "base/json.h"
#include "monit/statement.h"
#include "monit/words.h"

/* A line that sermo.env needs. */
typedef struct Secret {
	const char *variable;
	const char *what;
	const Statement *statement;
} Secret;

/* What Monit's `ssl {…}` comes to. */
typedef struct Trust {
	bool verifies;
	bool allows_self_signed;
	const char *ca_file;
} Trust;

static inline bool trust_verifies(const Trust *trust) {
	return trust->verifies && !trust->allows_self_signed;
}

typedef struct Translation {
	Arena *arena;
	const char *const *mount_tables; /* files in the form of /etc/fstab, up to a NULL */
	Statements statements;

	json_t *global;
	json_t *services; /* lists of documents, each with its `name` */
	json_t *watches;
	struct {
		Secret *items;
		size_t count;
	} secrets;
	Hashmap names;     /* of documents, notifiers and variables */
	Hashmap by_unit;   /* the first service of each */
	Hashmap notifiers; /* their names, by mail address */

	usec_t cycle;
	bool has_cycle; /* the monitrc says how long one is */
	usec_t program_timeout;
	usec_t reminder;
	const char *monitor; /* the value of that key, from `set onreboot`; may be NULL */
	Trust trust;
	json_t *mail;       /* the keys that all notifiers share */
	Strings recipients; /* the notifiers that hear of everything */
} Translation;

/* Says why a statement is dropped, or how its translation differs. */
void remark(Translation *translation, Statement *statement, const char *format, ...) PRINTF_LIKE(3, 4);
/* Replaces the remarks with this one, and returns false. */
bool give_up(Translation *translation, Statement *statement, const char *format, ...) PRINTF_LIKE(3, 4);

/* A name like `wish` that is fit for a file and a unit, and that nothing else has. */
const char *claim_name(Translation *translation, const char *wish);
/* Returns a reference to a new variable of sermo.env. */
const char *claim_secret(Translation *translation, const Statement *statement, const char *suffix,
			 const char *what);
/* The same for a value that must not be empty, even while the variable is unset. */
const char *claim_filled_secret(Translation *translation, const Statement *statement, const char *suffix,
				const char *what);
/* "USER:${env:…}@", for a URL. */
const char *claim_login(Translation *translation, const Statement *statement, const char *suffix,
			const char *user);

/* The arena holds a reference to each of these. */
json_t *new_map(Translation *translation);
json_t *new_list(Translation *translation);
/* The map under that key, which is added if need be. */
json_t *map_at(json_t *map, const char *key);

/* Text in which Sermo will expand nothing. */
const char *unexpandable(Translation *translation, const char *text);
/* Sets a key to such a text. */
void map_set_text(json_t *map, const char *key, const char *text);
/* The same for one whose placeholders are meant. */
void map_set_template(json_t *map, const char *key, const char *text);
void map_set_integer(json_t *map, const char *key, int64_t value);
void map_set_boolean(json_t *map, const char *key, bool value);
void map_set_duration(json_t *map, const char *key, usec_t duration);
void map_set_number(json_t *map, const char *key, double value);
/* Gives the map `op` and `value`. */
void map_set_comparison(json_t *map, const Amount *amount);
/* Adds a text to the list under that key, unless it is there. */
void map_append(json_t *map, const char *key, const char *text);
/* A program and its arguments, of which those that hold a secret come from sermo.env. */
void map_set_command(Translation *translation, const Statement *statement, json_t *map, const Strings *argv);

/* With brackets around an IPv6 address. */
const char *host_in_url(Translation *translation, const char *host);
/* At most ten years. */
usec_t span_of_cycles(usec_t cycle, int64_t count);
