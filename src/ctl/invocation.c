#include "ctl/invocation.h"

#include <time.h>

#include "base/host-init.h"
#include "base/quantity.h"
#include "base/text.h"
#include "config/credential.h"
#include "ctl/remote.h"
#include "ctl/verbs.h"

#define EVENTS_LIMIT_MAX 10000

static int parse_switch(const char *text, void *target, Error *error) {
	*(bool *)target = true;
	return 0;
}

static int parse_path(const char *text, void *target, Error *error) {
	if (!*text)
		return error_set(error, -EINVAL, "it must not be empty");
	*(const char **)target = text;
	return 0;
}

static int parse_text(const char *text, void *target, Error *error) {
	if (!text_is_clean(text))
		return error_set(error, -EINVAL, "expected one line of UTF-8 text");
	return parse_path(text, target, error);
}

static int parse_term(const char *text, void *target, Error *error) {
	Terms *terms = target;

	if (terms->count == TERMS_MAX)
		return error_set(error, -E2BIG, "it can be given at most %d times", TERMS_MAX);
	int r = parse_text(text, &terms->items[terms->count], error);
	terms->count += r >= 0;
	return r;
}

static int parse_backend(const char *text, void *target, Error *error) {
	static const char *const names[] = { "auto", "systemd", "openrc", "none", NULL };

	if (table_index(names, text) < 0)
		return error_set(error, -EINVAL, "expected auto, systemd, openrc or none");
	*(const char **)target = text;
	return 0;
}

static int parse_host(const char *text, void *target, Error *error) {
	if (!remote_host_is_valid(text))
		return error_set(error, -EINVAL,
				 "expected [USER@]HOST[:PORT][/CONTAINER], with an IPv6 address in brackets");
	*(const char **)target = text;
	return 0;
}

static int parse_machine(const char *text, void *target, Error *error) {
	if (!remote_machine_is_valid(text))
		return error_set(error, -EINVAL, "expected [USER@]CONTAINER, as 'machinectl list' names it");
	*(const char **)target = text;
	return 0;
}

static int parse_span(const char *text, void *target, Error *error) {
	int r = parse_duration(text, target, error);

	if (r >= 0 && *(usec_t *)target == 0)
		return error_set(error, -EINVAL, "it must be longer than zero");
	return r;
}

static int parse_limit(const char *text, void *target, Error *error) {
	int64_t *limit = target;

	if (parse_int(text, limit) < 0 || *limit < 1 || *limit > EVENTS_LIMIT_MAX)
		return error_set(error, -EINVAL, "expected a number from 1 to %d", EVENTS_LIMIT_MAX);
	return 0;
}

static int parse_id(const char *text, void *target, Error *error) {
	int64_t *id = target;

	if (parse_int(text, id) < 0 || *id < 1)
		return error_set(error, -EINVAL, "expected an event's ID, as --ids shows it");
	return 0;
}

static int parse_hash(const char *text, void *target, Error *error) {
	if (!streq(text, "bcrypt") && !streq(text, "sha256"))
		return error_set(error, -EINVAL, "expected bcrypt or sha256");
	*(const char **)target = text;
	return 0;
}

static int parse_cost(const char *text, void *target, Error *error) {
	int64_t *cost = target;

	if (parse_int(text, cost) < 0 || *cost < BCRYPT_COST_MIN || *cost > BCRYPT_COST_MAX)
		return error_set(error, -EINVAL, "expected a number from %d to %d", BCRYPT_COST_MIN,
				 BCRYPT_COST_MAX);
	return 0;
}

static int parse_time(const char *text, void *target, Error *error) {
	usec_t now = clock_wall();
	usec_t moment;
	usec_t ago;

	if (parse_duration(text, &ago, NULL) >= 0 && ago > 0)
		moment = now - ago;
	else if (parse_timestamp(text, &moment) < 0)
		return error_set(
			error, -EINVAL,
			"expected how long ago, such as 36h, or a time such as 2024-05-01T12:00:00Z");
	if (moment > now)
		return error_set(error, -EINVAL, "it is in the future");
	/* 0 would read as "not given". */
	*(usec_t *)target = MAX(moment, 1);
	return 0;
}

static int parse_month(const char *text, void *target, Error *error) {
	struct tm parts = {};
	const char *rest = strptime(text, "%Y-%m", &parts);

	if (!rest || *rest || strlen(text) != strlen("YYYY-MM"))
		return error_set(error, -EINVAL, "expected a year and a month, such as 2024-05");

	struct tm first = { .tm_year = parts.tm_year, .tm_mon = parts.tm_mon, .tm_mday = 1 };
	struct tm next = { .tm_year = parts.tm_year, .tm_mon = parts.tm_mon + 1, .tm_mday = 1 };
	const Period month = { timegm(&first) * SECOND, timegm(&next) * SECOND };
	if (month.start > clock_wall())
		return error_set(error, -EINVAL, "it is in the future");
	if (month.start <= 0)
		return error_set(error, -EINVAL, "it is too long ago");
	*(Period *)target = month;
	return 0;
}

#define INTO(member, parser) .offset = offsetof(Invocation, member), .parse = parse_##parser

const Flag flags[] = {
	{ "--config", .value = "PATH", .kind = VALUE_FILE, INTO(config, path),
	  .doc = "The global file of the daemon to talk to" },
	{ "--backend", .value = "NAME", .kind = VALUE_BACKEND, INTO(backend, backend),
	  .doc = "The init system to ask: auto, systemd, openrc or none" },
	{ "--host", "-H", .value = "[USER@]HOST", .kind = VALUE_HOST, INTO(host, host),
	  .doc = "Talk to the sermod of another host, over SSH" },
	{ "--machine", "-M", .value = "NAME", .kind = VALUE_MACHINE, INTO(machine, machine),
	  .doc = "Talk to the sermod of a local container" },
	{ "--json", INTO(json, switch), .doc = "Print one JSON document" },
	{ "--quiet", "-q", INTO(quiet, switch), .doc = "Print no progress, confirmations or hints" },
	{ "--timeout", .value = "DURATION", INTO(timeout, span),
	  .doc = "How long to wait; it never cancels an operation" },
	{ "--no-ask-password", INTO(no_ask_password, switch), .doc = "Never prompt for authorisation" },
	{ "--version", "-V", INTO(version, switch), .doc = "Show the version" },
	{ "--help", "-h", INTO(help, switch), .doc = "Show help, also for one command" },
	{ "--name", .value = "NAME", INTO(name, text), .bit = FLAG_NAME,
	  .doc = "Tells this lock or credential from the others" },
	{ "--reason", .value = "TEXT", INTO(reason, text), .bit = FLAG_REASON,
	  .doc = "Shown to whoever the lock holds back" },
	{ "--ttl", .value = "DURATION", INTO(ttl, span), .bit = FLAG_TTL,
	  .doc = "When the lock expires at the latest, such as 30m or 2h" },
	{ "--limit", .value = "N", INTO(limit, limit), .bit = FLAG_LIMIT,
	  .doc = "How many events to show (50)" },
	{ "--no-cascade", INTO(no_cascade, switch), .bit = FLAG_NO_CASCADE,
	  .doc = "Leave the services under also_apply alone" },
	{ "--apply", INTO(apply, switch), .bit = FLAG_APPLY,
	  .doc = "Signal them, rather than only list them" },
	{ "--confirm", .value = "ARRAY", INTO(confirm, text), .bit = FLAG_CONFIRM,
	  .doc = "The name of the array, such as md0" },
	{ "--month", .value = "YYYY-MM", INTO(month, month), .bit = FLAG_MONTH,
	  .doc = "Report on that month, in UTC" },
	{ "--from", .value = "TIME", INTO(from, time), .bit = FLAG_FROM,
	  .doc = "Report from then on: 36h (ago), or 2024-05-01T12:00:00Z" },
	{ "--to", .value = "TIME", INTO(to, time), .bit = FLAG_TO, .doc = "Where that report ends (now)" },
	{ "--series", INTO(series, switch), .bit = FLAG_SERIES,
	  .doc = "List the stored buckets, oldest first, of 24h or --since" },
	{ "--since", .value = "TIME", INTO(since, time), .bit = FLAG_SINCE,
	  .doc = "From then on: 36h (ago), or 2024-05-01T12:00:00Z" },
	{ "--until", .value = "TIME", INTO(until, time), .bit = FLAG_UNTIL, .doc = "Only what is older" },
	{ "--before", .value = "TIME", INTO(before, time), .bit = FLAG_BEFORE,
	  .doc = "Delete what is older: 36h (ago), or 2024-05-01T12:00:00Z" },
	{ "--kind", .value = "KIND", INTO(kind, text), .bit = FLAG_KIND,
	  .doc = "Only events of this kind, such as error or action" },
	{ "--ids", INTO(ids, switch), .bit = FLAG_IDS, .doc = "Show each event's ID" },
	{ "--before-id", .value = "ID", INTO(before_id, id), .bit = FLAG_BEFORE_ID,
	  .doc = "Only the events before that one: the next page" },
	{ "--follow", "-f", INTO(follow, switch), .bit = FLAG_FOLLOW,
	  .doc = "Oldest first, and then new events as they come" },
	{ "--long", INTO(is_long, switch), .bit = FLAG_LONG,
	  .doc = "Also show each file, its owner, and what the version command printed" },
	{ "--notify", .value = "NAMES", INTO(notify, text), .bit = FLAG_NOTIFY,
	  .doc = "Have sermod send the list to these notifiers: A,B or all" },
	{ "--force", INTO(force, switch), .bit = FLAG_FORCE,
	  .doc = "If need be, abort the requests to its server" },
	{ "--lazy", INTO(lazy, switch), .bit = FLAG_LAZY,
	  .doc = "If all else fails, detach it while it is in use" },
	{ "--kill-blockers", INTO(kill_blockers, switch), .bit = FLAG_KILL_BLOCKERS,
	  .doc = "End the blockers that mount.stop_policy.kill_only_if allows" },
	{ "--stdin", INTO(reads_stdin, switch), .bit = FLAG_STDIN,
	  .doc = "Read the password from a pipe or file" },
	{ "--generate", INTO(generate, switch), .bit = FLAG_GENERATE,
	  .doc = "Make a random password, and show it once" },
	{ "--hash", .value = "KIND", .kind = VALUE_HASH, INTO(hash, hash), .bit = FLAG_HASH,
	  .doc = "bcrypt, or sha256 (the default with --generate)" },
	{ "--cost", .value = "N", INTO(cost, cost), .bit = FLAG_COST,
	  .doc = "Of bcrypt, from 4 to 16 (12); each step doubles the time" },
	{ "--dir", .value = "DIRECTORY", .kind = VALUE_FILE, INTO(directory, path), .bit = FLAG_DIR,
	  .doc = "Only what works in that directory, or has an argument in it" },
	{ "--exclude", .value = "TERM", INTO(excluded, term), .bit = FLAG_EXCLUDE,
	  .doc = "Not what has this in its unit, executable or arguments; may be repeated" },
	{ "--write", INTO(write, switch), .bit = FLAG_WRITE,
	  .doc = "Save a service file in dry-run mode for each that has none" },
	{},
};

/* What the first pass over argv finds, before the verb is known. */
typedef struct Words {
	char **items;
	size_t count;
	char **after_dashes; /* NULL without a "--" */
	unsigned flags;
} Words;

static void words_clear(Words *words) {
	free(words->items);
}
DEFINE_AUTO_CLEAR(Words, words_clear)

const Flag *flag_find(const char *name) {
	for (const Flag *flag = flags; flag->name; flag++)
		if (streq(flag->name, name) || streq(flag->letter, name))
			return flag;
	return NULL;
}

static int refuse_flag(const char *name, Error *error) {
	Nearest nearest = { .word = name };

	for (const Flag *flag = flags; flag->name; flag++)
		nearest_offer(&nearest, flag->name);
	if (nearest_is_close(&nearest))
		return error_set(error, -EINVAL, "unknown flag '%s'; did you mean %s?", name, nearest.best);
	return error_set(error, -EINVAL, "unknown flag '%s'", name);
}

/* Reads the flag at **cursor, and leaves the cursor on the last argument that belongs to it. */
static int take_flag(char ***cursor, Invocation *invocation, Words *words, Error *error) {
	const char *equals = strchrnul(**cursor, '=');
	AUTO_FREE char *name = xstrndup(**cursor, (size_t)(equals - **cursor));
	const char *value = *equals ? equals + 1 : NULL;
	const Flag *flag = flag_find(name);

	if (!flag)
		return refuse_flag(name, error);
	if (value && !flag->value)
		return error_set(error, -EINVAL, "%s takes no value", name);
	if (!value && flag->value) {
		if (!(*cursor)[1] || after_prefix((*cursor)[1], "--"))
			return error_set(error, -EINVAL, "%s needs a value: %s %s", name, name, flag->value);
		value = *++*cursor;
	}

	Error cause;
	if (flag->parse(value, (char *)invocation + flag->offset, &cause) < 0)
		return error_set(error, -EINVAL, "%s: %s", name, cause.message);
	words->flags |= flag->bit;
	return 0;
}

/* Goes on after a mistake, because a --json further on still applies. The first one is reported. */
static int split(char **argv, Invocation *invocation, Words *words, Error *error) {
	int result = 0;

	for (char **cursor = argv; *cursor; cursor++) {
		if (streq(*cursor, "--")) {
			words->after_dashes = cursor + 1;
			break;
		}
		if (**cursor != '-') {
			*PUSH(*words) = *cursor;
			continue;
		}
		int r = take_flag(&cursor, invocation, words, result < 0 ? NULL : error);
		result = result ?: r;
	}
	return result;
}

static int check_flags(const Verb *verb, unsigned given, Error *error) {
	for (const Flag *flag = flags; flag->name; flag++) {
		if (flag->bit & given & ~(verb->flags | verb->required_flags))
			return error_set(error, -EINVAL, "%s does not apply to '%s'", flag->name, verb->name);
		if (flag->bit & verb->required_flags & ~given)
			return error_set(error, -EINVAL, "'%s' needs %s %s", verb->name, flag->name,
					 flag->value);
	}
	return 0;
}

static int check_remote(const Invocation *invocation, Error *error) {
	const char *flag = invocation->host ? "-H" : "-M";
	const Verb *verb = invocation->verb;

	if (!invocation_remote(invocation))
		return 0;
	if (invocation->host && invocation->machine)
		return error_set(
			error, -EINVAL,
			"-H and -M exclude each other; -H HOST/CONTAINER reaches a container elsewhere");
	if (invocation->config || invocation->backend)
		return error_set(error, -EINVAL, "%s is about this host, so it cannot be used with %s",
				 invocation->config ? "--config" : "--backend", flag);
	if (verb->local_only)
		return error_set(error, -EINVAL, "'%s' cannot be used with %s, because %s", verb->name, flag,
				 verb->local_only);
	return 0;
}

static int take_operands(Invocation *invocation, Words *words, size_t first, Error *error) {
	const Verb *verb = invocation->verb;

	if (verb->runs_command) {
		invocation->command = words->after_dashes;
		if (!invocation->command || !*invocation->command)
			return error_set(error, -EINVAL,
					 "'%s' needs a command after '--'; 'lock acquire' takes none",
					 verb->name);
	} else {
		for (char **word = words->after_dashes; word && *word; word++)
			*PUSH(*words) = *word;
	}

	size_t allowed = first + (verb->operand != OPERAND_NONE);
	if (words->count > allowed)
		return error_set(error, -EINVAL, "unexpected argument '%s'", words->items[allowed]);
	if (words->count == first && verb->operand == OPERAND_REQUIRED)
		return error_set(error, -EINVAL, "'%s' needs the name of a %s", verb->name,
				 verb->names_file    ? "file"
				 : verb->names_watch ? "watch"
						     : "service");
	if (words->count == first)
		return 0;

	invocation->operand = words->items[first];
	if (!*invocation->operand || !text_is_clean(invocation->operand))
		return error_set(error, -EINVAL, "'%s' is not a valid name", invocation->operand);
	return 0;
}

static int find_verb(const Words *words, size_t first, const Verb **ret, Error *error) {
	return verb_find(words->items[first], words->count > first + 1 ? words->items[first + 1] : NULL, ret,
			 error);
}

int invocation_parse(char **argv, Invocation *invocation, Error *error) {
	AUTO(words_clear) Words words = {};
	Error about_flags;

	int flags_result = split(argv, invocation, &words, &about_flags);
	int used = words.count > 0 ? find_verb(&words, 0, &invocation->verb, error) : 0;
	/* An unknown flag's value looks like a verb. */
	if (flags_result < 0)
		return error_set(error, flags_result, "%s", about_flags.message);
	if (used < 0)
		return used;

	if (invocation->help) {
		invocation->topic = invocation->verb;
		return verb_find("help", NULL, &invocation->verb, error);
	}
	if (invocation->version)
		return verb_find("version", NULL, &invocation->verb, error);
	if (!invocation->verb)
		return error_set(error, -EINVAL, "no command given");
	if (invocation->verb->run == run_help && words.count > 1)
		return find_verb(&words, 1, &invocation->topic, error);

	/* Our terminal's agent cannot answer the polkit of another system. */
	if (invocation_remote(invocation))
		invocation->no_ask_password = true;

	int r = check_remote(invocation, error);
	if (r >= 0)
		r = take_operands(invocation, &words, (size_t)used, error);
	if (r >= 0)
		r = check_flags(invocation->verb, words.flags, error);
	if (r >= 0 && invocation->verb->check)
		r = invocation->verb->check(invocation, error);
	return r;
}

bool invocation_is_under_openrc(const Invocation *invocation) {
	return !invocation_remote(invocation) && streq(host_init_name(), "openrc");
}
