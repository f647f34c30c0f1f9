#pragma once

/* A monitrc as statements, each of which gathers what there is to say about its translation. */

#include "base/strings.h"
#include "monit/token.h"

typedef enum StatementKind {
	STATEMENT_INCLUDE, /* only one that there is something to say about */
	STATEMENT_SET,
	STATEMENT_CHECK,
	STATEMENT_METHOD, /* start, stop or restart */
	STATEMENT_TEST,
	STATEMENT_ALERT,
	STATEMENT_NOALERT,
	STATEMENT_DEPENDS,
	STATEMENT_EVERY,
	STATEMENT_GROUP,
	STATEMENT_IGNORE,
	STATEMENT_MODE,
	STATEMENT_ONREBOOT,
} StatementKind;

typedef enum Deed {
	DEED_NONE,
	DEED_ALERT,
	DEED_START,
	DEED_STOP,
	DEED_RESTART,
	DEED_UNMONITOR,
	DEED_EXEC,
} Deed;

/* What follows `then` or `else`, or a method. */
typedef struct Response {
	Deed deed;
	Strings argv; /* not empty for an exec or a method */
	const char *user;
	const char *group;
	bool has_timeout;
	bool repeats_every_cycle;
} Response;

typedef enum Fate {
	FATE_DROPPED, /* until a translator says otherwise, so that none can be forgotten */
	FATE_TRANSLATED,
} Fate;

typedef struct Statement {
	StatementKind kind;
	Where at;
	size_t position;   /* of its first token, among those of all files */
	const char *text;  /* fit to be shown */
	const char *entry; /* the name of the `check` that it belongs to, if any */
	Tokens words;      /* without noise, its first keyword and its responses */
	Response response;
	Response recovery;
	Tokens recovery_words; /* between `else if succeeded` and `then` */
	bool is_garbled;       /* it has bytes that no YAML can hold */

	Fate fate;
	Strings reasons; /* why it was dropped, or how its translation differs */
} Statement;

typedef struct Statements {
	Statement *items;
	size_t count;
} Statements;
