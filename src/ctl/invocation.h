#pragma once

/* The command line: which verb, with which operands and flags. */

#include "base/clock.h"
#include "base/error.h"
#include "base/strings.h"

typedef struct Verb Verb;

/* On the wall clock. */
typedef struct Period {
	usec_t start;
	usec_t end;
} Period;

#define TERMS_MAX 64

/* The values of a flag that may be repeated. */
typedef struct Terms {
	const char *items[TERMS_MAX];
	size_t count;
} Terms;

/* Its texts point into argv. */
typedef struct Invocation {
	const Verb *verb;
	const char *operand; /* usually a service; NULL if none was given */
	const Verb *topic;   /* what `help` is about; NULL for the overview */
	char **command;      /* what follows "--" */

	const char *config;
	const char *backend;
	const char *host;
	const char *machine;
	usec_t timeout; /* 0 if not given */
	bool json;
	bool quiet;
	bool no_ask_password;
	bool version;
	bool help;

	const char *name;
	const char *reason;
	usec_t ttl;
	int64_t limit;
	bool no_cascade;
	bool apply;
	usec_t since; /* these three are on the wall clock, and 0 if not given */
	usec_t until;
	usec_t before;
	int64_t before_id;
	const char *kind;
	bool ids;
	bool follow;
	Period month; /* zero if not given, as are the next two */
	usec_t from;
	usec_t to;
	bool series;
	const char *confirm;
	bool is_long;
	const char *notify;
	bool force;
	bool lazy;
	bool kill_blockers;
	bool reads_stdin;
	bool generate;
	const char *hash;
	int64_t cost; /* 0 if not given */
	const char *directory;
	Terms excluded;
	bool write;
} Invocation;

/* The host or container that it is meant for, or NULL for this host. */
static inline const char *invocation_remote(const Invocation *invocation) {
	return invocation->host ?: invocation->machine;
}

/* Another host is taken to run systemd, as most do. */
bool invocation_is_under_openrc(const Invocation *invocation);

/* The flags that only some verbs take. */
enum {
	FLAG_NAME = 1 << 0,
	FLAG_REASON = 1 << 1,
	FLAG_TTL = 1 << 2,
	FLAG_LIMIT = 1 << 3,
	FLAG_NO_CASCADE = 1 << 4,
	FLAG_APPLY = 1 << 5,
	FLAG_SINCE = 1 << 6,
	FLAG_UNTIL = 1 << 7,
	FLAG_BEFORE = 1 << 8,
	FLAG_BEFORE_ID = 1 << 9,
	FLAG_KIND = 1 << 10,
	FLAG_IDS = 1 << 11,
	FLAG_FOLLOW = 1 << 12,
	FLAG_MONTH = 1 << 13,
	FLAG_FROM = 1 << 14,
	FLAG_TO = 1 << 15,
	FLAG_SERIES = 1 << 16,
	FLAG_CONFIRM = 1 << 17,
	FLAG_LONG = 1 << 18,
	FLAG_NOTIFY = 1 << 19,
	FLAG_FORCE = 1 << 20,
	FLAG_LAZY = 1 << 21,
	FLAG_KILL_BLOCKERS = 1 << 22,
	FLAG_STDIN = 1 << 23,
	FLAG_GENERATE = 1 << 24,
	FLAG_HASH = 1 << 25,
	FLAG_COST = 1 << 26,
	FLAG_DIR = 1 << 27,
	FLAG_EXCLUDE = 1 << 28,
	FLAG_WRITE = 1 << 29,
};

/* What completion offers for a flag's value. */
typedef enum FlagValue {
	VALUE_TEXT,
	VALUE_FILE,
	VALUE_HOST,
	VALUE_MACHINE,
	VALUE_BACKEND,
	VALUE_HASH,
} FlagValue;

typedef struct Flag {
	const char *name;
	const char *letter;
	const char *value; /* what help calls its value; NULL for a switch */
	FlagValue kind;
	int (*parse)(const char *text, void *target, Error *error);
	size_t offset;
	unsigned bit; /* 0 for a global flag */
	const char *doc;
} Flag;

/* Ends with an empty entry. */
extern const Flag flags[];
/* By its name or letter; NULL if there is none. */
const Flag *flag_find(const char *name);

/*
 * `argv` is NULL-terminated and without the program's name. Even after an error `invocation` holds
 * what was understood, so that the error can honour --json and point at the verb's help.
 */
int invocation_parse(char **argv, Invocation *invocation, Error *error);
