#pragma once

/*
 * Field tables. A mapping's keys are declared once, as rows that say where each value goes, and the
 * table then drives parsing, defaults, validation and the hint for a misspelt key:
 *
 *	static const Field tcp_fields[] = {
 *		{ FIELD(TcpConfig, port, port), .required = true, .doc = "Port that must accept." },
 *		{ FIELD(TcpConfig, host, string), .fallback = "127.0.0.1", .doc = "Where to connect." },
 *		{},
 *	};
 */

#include "base/clock.h"
#include "base/regex.h"
#include "base/strings.h"
#include "config/issues.h"

/* What a parse allocates from and reports to. Parsing never stops at an error. */
typedef struct Parser {
	Arena *arena; /* owns what is parsed; nothing parsed points into the tree */
	Issues *issues;
	const char *scope;
	Strings *secrets;     /* collects the values of `secret` fields, in the arena; may be NULL */
	size_t n_substituted; /* bytes that variables have put in so far */
} Parser;

typedef struct Field Field;

typedef struct FieldType {
	const char *name;
	/* Reports what is wrong with `node`, or stores its value. */
	void (*parse)(Parser *parser, const Node *node, const Field *field, void *target);
} FieldType;

struct Field {
	const char *name;
	const FieldType *type;
	size_t offset;
	bool required;
	bool secret;
	const char *fallback; /* parsed like a written value when the key is absent */
	int64_t min;          /* of a number, size or duration; 1 refuses an empty list of strings */
	int64_t max;          /* 0 for none */
	const char *const *choices;
	const Field *fields; /* of a nested mapping */
	/* For the manual and the schema: what a type such as "list of steps" parses each entry with. */
	const Field *entries;
	const char *doc;
	const char *group; /* of keys that many tables share, and that the manual explains once */
};

/* Declares a type of field. Its member's C type is then checked wherever FIELD() names it. */
#define DECLARE_FIELD_TYPE(kind, CType)                                                                      \
	typedef CType field_value_##kind;                                                                    \
	extern const FieldType field_type_##kind

#define FIELD_NAMED(key, Struct, member, kind)                                                               \
	.name = (key), .type = &field_type_##kind,                                                           \
	.offset = _Generic(((Struct *)NULL)->member, field_value_##kind                                      \
			   : offsetof(Struct, member))
#define FIELD(Struct, member, kind) FIELD_NAMED(#member, Struct, member, kind)
#define FIELD_NAMED_NESTED(key, Struct, member, table)                                                       \
	.name = (key), .type = &field_type_nested, .offset = offsetof(Struct, member), .fields = (table)
#define FIELD_NESTED(Struct, member, table) FIELD_NAMED_NESTED(#member, Struct, member, table)
/* A key that is known here but read by other code. */
#define FIELD_ELSEWHERE(key) .name = (key), .type = &field_type_elsewhere

typedef struct Pair {
	const char *name;
	const char *value;
} Pair;

typedef struct Pairs {
	Pair *items;
	size_t count;
} Pairs;

typedef struct Integers {
	int64_t *items;
	size_t count;
} Integers;

DECLARE_FIELD_TYPE(boolean, bool);
DECLARE_FIELD_TYPE(integer, int64_t);   /* from `min` to `max` */
DECLARE_FIELD_TYPE(integers, Integers); /* one or a list */
DECLARE_FIELD_TYPE(port, int64_t);
DECLARE_FIELD_TYPE(number, double);
DECLARE_FIELD_TYPE(size, int64_t);
DECLARE_FIELD_TYPE(duration, usec_t);     /* above zero */
DECLARE_FIELD_TYPE(delay, usec_t);        /* zero allowed */
DECLARE_FIELD_TYPE(choice, unsigned);     /* an enum: the position in `choices`, a NULL-terminated table */
DECLARE_FIELD_TYPE(text, const char *);   /* may be empty */
DECLARE_FIELD_TYPE(string, const char *); /* may not */
DECLARE_FIELD_TYPE(path, const char *);   /* absolute */
DECLARE_FIELD_TYPE(regex, const Regex *);
DECLARE_FIELD_TYPE(strings, Strings); /* one or a list */
DECLARE_FIELD_TYPE(paths, Strings);   /* one or a list, not empty */
DECLARE_FIELD_TYPE(argv, Strings);
DECLARE_FIELD_TYPE(pairs, Pairs);       /* a mapping whose keys are data */
DECLARE_FIELD_TYPE(node, const Node *); /* left for the caller, and valid only as long as the tree */
extern const FieldType field_type_nested;
extern const FieldType field_type_elsewhere;

/* One of several tables that share a mapping, and the structure that it fills. */
typedef struct FieldSet {
	const Field *fields;
	void *target;
} FieldSet;

/*
 * Fills `target` from a closed mapping. NULL or null counts as an empty one. Returns whether it was
 * free of errors; if not, the faulty members are left as they were.
 */
bool fields_parse(Parser *parser, const Node *map, const Field *fields, void *target);
/* The same for tables up to one whose `fields` is NULL. */
bool fields_parse_sets(Parser *parser, const Node *map, const FieldSet *sets);

/* Reports an issue at the node's file and line, starting with its dotted path. */
void parser_error(Parser *parser, const Node *node, const char *format, ...) PRINTF_LIKE(3, 4);
void parser_warning(Parser *parser, const Node *node, const char *format, ...) PRINTF_LIKE(3, 4);
/* Reports that `word`, which stands at `node`, is no known `noun`, and names the nearest of `known`. */
void parser_unknown(Parser *parser, const Node *node, const char *noun, const char *word,
		    const Strings *known);
/* Whether the node is of that kind; reports it if not. */
bool parser_expect(Parser *parser, const Node *node, NodeKind kind);
/* The same for a section of named entries, which may also be absent or null. */
bool parser_expect_entries(Parser *parser, const Node *node);
/* The mapping's `type`, or NULL after an error if that is missing or no scalar. */
const Node *parser_expect_type(Parser *parser, const Node *node);
/* Whether `name`, which stands at `node`, can name a service, check or rule; reports it if not. */
bool parser_check_name(Parser *parser, const Node *node, const char *name);

/* A scalar's text for a message, unless it may be a secret. */
const char *node_shown(const Node *node);
/* 1, 0, or -EINVAL for what is no boolean. */
int node_boolean(const Node *node);
/* Keys that start with "x-" are the user's own. */
bool node_is_extension(const Node *member);
/* Why `name` cannot be a name, or NULL if it can. */
const char *name_problem(const char *name);
