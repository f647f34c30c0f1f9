#include "monit/translation.h"

#include <ctype.h>
#include <inttypes.h>

#include "base/buffer.h"
#include "base/text.h"
#include "monit/quoting.h"

/* Leaves room for a number, and for the name of a metric. */
#define NAME_LENGTH_MAX 100
#define REMARK_LENGTH_MAX 400
#define REMARKS_MAX 20
#define SPAN_MAX (3650 * DAY)
/* The language has no escape. But what a variable puts in is not scanned again, and this one is never set. */
#define DOLLAR "${env:SERMO_DOLLAR:-$}"

static void add_reason(Translation *translation, Statement *statement, const char *format, va_list arguments)
	PRINTF_LIKE(3, 0);

static void add_reason(Translation *translation, Statement *statement, const char *format,
		       va_list arguments) {
	AUTO_FREE char *text = xvformat(format, arguments);
	AUTO_FREE char *clean = text_sanitize(text, TEXT_LINE, REMARK_LENGTH_MAX);

	if (statement->reasons.count < REMARKS_MAX && !strings_contains(&statement->reasons, clean))
		strings_add_in(translation->arena, &statement->reasons, clean);
}

void remark(Translation *translation, Statement *statement, const char *format, ...) {
	va_list arguments;

	va_start(arguments, format);
	add_reason(translation, statement, format, arguments);
	va_end(arguments);
}

bool give_up(Translation *translation, Statement *statement, const char *format, ...) {
	va_list arguments;

	statement->fate = FATE_DROPPED;
	statement->reasons = (Strings){};
	va_start(arguments, format);
	add_reason(translation, statement, format, arguments);
	va_end(arguments);
	return false;
}

/* Each run of what is neither a letter, a digit nor in `signs` becomes the first of `signs`. */
static char *simplify(const char *text, const char *signs) {
	Buffer name = {};
	bool has_gap = false;

	for (; *text && name.size < NAME_LENGTH_MAX; text++) {
		/* The loader passes over the leftovers of dpkg. */
		bool is_sign = name.size > 0 && strchr(signs, *text) && !after_prefix(text, ".dpkg-");

		if (!is_sign && !(isascii(*text) && isalnum(*text))) {
			has_gap = name.size > 0;
			continue;
		}
		if (MOVE(has_gap) && !is_sign && name.data[name.size - 1] != signs[0])
			buffer_append(&name, signs, 1);
		buffer_append(&name, text, 1);
	}
	if (name.size == 0)
		buffer_puts(&name, "unnamed");
	return buffer_take(&name);
}

static const char *claim(Translation *translation, const char *stem, char separator) {
	/* Under each name is the next number to try for it. */
	size_t *number = hashmap_get(&translation->names, stem);
	const char *name = arena_strdup(translation->arena, stem);

	while (number && hashmap_get(&translation->names, name))
		name = arena_format(translation->arena, "%s%c%zu", stem, separator, (*number)++);
	hashmap_set(&translation->names, name,
		    arena_copy(translation->arena, &(size_t){ 2 }, sizeof(size_t)));
	return name;
}

const char *claim_name(Translation *translation, const char *wish) {
	AUTO_FREE char *stem = simplify(wish, "-_.");

	return claim(translation, stem, '-');
}

const char *claim_secret(Translation *translation, const Statement *statement, const char *suffix,
			 const char *what) {
	AUTO_FREE char *wish = xformat("MONIT %s %s", statement->entry ?: "", suffix);
	AUTO_FREE char *stem = simplify(wish, "_");

	for (char *letter = stem; *letter; letter++)
		*letter = (char)toupper(*letter);

	const char *variable = claim(translation, stem, '_');
	*ARENA_PUSH(translation->arena, translation->secrets) = (Secret){ variable, what, statement };
	return arena_format(translation->arena, "${env:%s}", variable);
}

const char *claim_filled_secret(Translation *translation, const Statement *statement, const char *suffix,
				const char *what) {
	const char *reference = claim_secret(translation, statement, suffix, what);

	return arena_format(translation->arena, "%.*s:-unset}", (int)strlen(reference) - 1, reference);
}

const char *claim_login(Translation *translation, const Statement *statement, const char *suffix,
			const char *user) {
	AUTO(buffer_clear) Buffer encoded = {};

	for (; *user; user++) {
		bool is_plain = (isascii(*user) && isalnum(*user)) || strchr("-._~", *user);
		buffer_printf(&encoded, is_plain ? "%c" : "%%%02X", (unsigned char)*user);
	}
	return arena_format(translation->arena, "%s:%s@", buffer_text(&encoded),
			    claim_secret(translation, statement, suffix,
					 "the password, with any @ / ? # % or space percent-encoded"));
}

static void release(void *value) {
	json_decref(value);
}

json_t *new_map(Translation *translation) {
	json_t *map = json_object();

	arena_adopt(translation->arena, map, release);
	return map;
}

json_t *new_list(Translation *translation) {
	json_t *list = json_array();

	arena_adopt(translation->arena, list, release);
	return list;
}

json_t *map_at(json_t *map, const char *key) {
	if (!json_object_get(map, key))
		json_object_set_new(map, key, json_object());
	return json_object_get(map, key);
}

static char *escape(const char *text) {
	Buffer escaped = {};

	for (const char *opening; (opening = strstr(text, "${")); text = opening + 1) {
		buffer_append(&escaped, text, opening - text);
		buffer_puts(&escaped, DOLLAR);
	}
	buffer_puts(&escaped, text);
	return buffer_take(&escaped);
}

const char *unexpandable(Translation *translation, const char *text) {
	AUTO_FREE char *escaped = escape(text);

	return arena_strdup(translation->arena, escaped);
}

void map_set_text(json_t *map, const char *key, const char *text) {
	AUTO_FREE char *escaped = escape(text);

	map_set_template(map, key, escaped);
}

void map_set_template(json_t *map, const char *key, const char *text) {
	json_object_set_new(map, key, json_string(text));
}

void map_set_integer(json_t *map, const char *key, int64_t value) {
	json_object_set_new(map, key, json_integer(value));
}

void map_set_boolean(json_t *map, const char *key, bool value) {
	json_object_set_new(map, key, json_boolean(value));
}

/* Unlike format_duration(), it loses nothing. */
void map_set_duration(json_t *map, const char *key, usec_t duration) {
	static const struct {
		const char *name;
		usec_t length;
	} units[] = { { "d", DAY },    { "h", HOUR },  { "m", MINUTE },
		      { "s", SECOND }, { "ms", MSEC }, { "us", 1 } };
	size_t i = 0;

	while (duration % units[i].length != 0)
		i++;
	json_object_set_new(map, key,
			    json_sprintf("%" PRIi64 "%s", duration / units[i].length, units[i].name));
}

void map_set_number(json_t *map, const char *key, double value) {
	bool is_whole = value == (double)(int64_t)value;

	json_object_set_new(map, key, is_whole ? json_integer((int64_t)value) : json_sprintf("%.12g", value));
}

static json_t *size_of(double value) {
	static const char units[] = "BKMG";
	int64_t amount = (int64_t)value;
	size_t power = 0;

	for (; units[power + 1] && amount > 0 && amount % 1024 == 0; power++)
		amount /= 1024;
	return json_sprintf("%" PRIi64 "%c", amount, units[power]);
}

void map_set_comparison(json_t *map, const Amount *amount) {
	map_set_text(map, "op", amount->op);
	switch (amount->unit) {
	case AMOUNT_PLAIN:
		map_set_number(map, "value", amount->value);
		break;
	case AMOUNT_PERCENT:
		json_object_set_new(map, "value", json_sprintf("%.12g%%", amount->value));
		break;
	case AMOUNT_BYTES:
	case AMOUNT_BYTES_PER_SECOND:
		json_object_set_new(map, "value", size_of(amount->value));
		break;
	}
}

void map_append(json_t *map, const char *key, const char *text) {
	AUTO_FREE char *escaped = escape(text);

	if (!json_object_get(map, key))
		json_object_set_new(map, key, json_array());

	json_t *list = json_object_get(map, key);
	for (size_t i = 0; i < json_array_size(list); i++)
		if (streq(json_string_value(json_array_get(list, i)), escaped))
			return;
	json_array_append_new(list, json_string(escaped));
}

void map_set_command(Translation *translation, const Statement *statement, json_t *map, const Strings *argv) {
	json_t *list = new_list(translation);
	/* A quotation mark within a word joins nothing, so a password with blanks spans several. */
	char open_quote = 0;

	for (size_t i = 0; i < argv->count; i++) {
		const char *word = unexpandable(translation, argv->items[i]);

		if (open_quote || argument_holds_secret(argv, i)) {
			open_quote = quote_left_open(argv->items[i], open_quote);
			word = claim_filled_secret(
				translation, statement, "ARGUMENT",
				arena_format(translation->arena, "all of argument %zu of the command", i));
		}
		json_array_append_new(list, json_string(word));
	}
	json_object_set(map, "command", list);
}

const char *host_in_url(Translation *translation, const char *host) {
	return unexpandable(translation,
			    strchr(host, ':') ? arena_format(translation->arena, "[%s]", host) : host);
}

usec_t span_of_cycles(usec_t cycle, int64_t count) {
	return count > SPAN_MAX / cycle ? SPAN_MAX : count * cycle;
}
