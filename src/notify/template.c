#include "notify/template.h"

#include <unistd.h>

#include "base/text.h"

#define TEXT_SIZE_MAX ((size_t)16 * 1024)
#define DEPTH_MAX 16
#define SPACES " \t\r\n"
#define NAME_CHARACTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_.-"

typedef enum Term {
	TERM_SUBJECT,
	TERM_BODY,
	TERM_SORTED_FIELDS,
	TERM_NAME,
	TERM_VALUE,
	TERM_FIELD,
} Term;

/* Of the terms without an argument. */
static const char *const term_names[] = { ".Subject", ".Body", ".SortedFields", ".Name", ".Value", NULL };

typedef enum PieceKind {
	PIECE_LITERAL,
	PIECE_TERM,
	PIECE_IF,
	PIECE_RANGE,
} PieceKind;

typedef struct Piece {
	PieceKind kind;
	Term term;
	const char *text; /* of a literal, or the name of a field */
	Pieces inner;
	Pieces otherwise;
} Piece;

/* What ended a run of pieces. */
typedef enum Closer {
	CLOSED_BY_NOTHING,
	CLOSED_BY_ELSE,
	CLOSED_BY_END,
} Closer;

typedef struct Scanner {
	Arena *arena;
	const char *next;
	unsigned depth;
	bool in_range;
	Error *error;
} Scanner;

static int parse_pieces(Scanner *scanner, Pieces *pieces);

/* What follows the word and the spaces after it, or NULL if `text` starts otherwise. */
static const char *after_word(const char *text, const char *word) {
	const char *rest = after_prefix(text, word);
	return rest && strspn(rest, SPACES) > 0 ? rest + strspn(rest, SPACES) : NULL;
}

static int parse_term(Scanner *scanner, const char *text, Piece *piece) {
	const char *name = after_word(text, ".Field");
	int index = table_index(term_names, text);

	if (name && name[0] == '"' && streq(name + 1 + strcspn(name + 1, "\"\\"), "\"")) {
		piece->term = TERM_FIELD;
		piece->text = arena_strndup(scanner->arena, name + 1, strlen(name) - 2);
		return 0;
	}
	if (index < 0)
		return error_set(scanner->error, -EINVAL,
				 "'%.60s' is unknown; a template has .Subject, .Body, .Field \"NAME\", "
				 "'range .SortedFields' and 'if'",
				 text);
	piece->term = (Term)index;
	if ((piece->term == TERM_NAME || piece->term == TERM_VALUE) && !scanner->in_range)
		return error_set(scanner->error, -EINVAL, "%s belongs inside 'range .SortedFields'", text);
	return 0;
}

static int parse_block(Scanner *scanner, Piece *piece) {
	bool is_range = piece->kind == PIECE_RANGE;

	if (is_range && (piece->term != TERM_SORTED_FIELDS || scanner->in_range))
		return error_set(scanner->error, -EINVAL, "'range' takes .SortedFields, and does not nest");
	if (++scanner->depth > DEPTH_MAX)
		return error_set(scanner->error, -EINVAL, "it nests more than %d deep", DEPTH_MAX);

	scanner->in_range |= is_range;
	int r = parse_pieces(scanner, &piece->inner);
	if (r == CLOSED_BY_ELSE && !is_range)
		r = parse_pieces(scanner, &piece->otherwise);
	scanner->in_range &= !is_range;
	scanner->depth--;

	if (r == CLOSED_BY_ELSE)
		return error_set(scanner->error, -EINVAL, "an {{ else }} has no 'if'");
	if (r == CLOSED_BY_NOTHING)
		return error_set(scanner->error, -EINVAL, "'%s' has no {{ end }}", is_range ? "range" : "if");
	return MIN(r, 0);
}

static int parse_action(Scanner *scanner, const char *action, Piece *piece) {
	const char *condition = after_word(action, "if");
	const char *list = after_word(action, "range");

	piece->kind = condition ? PIECE_IF : list ? PIECE_RANGE : PIECE_TERM;
	int r = parse_term(scanner, condition ?: list ?: action, piece);
	if (r < 0)
		return r;
	if (piece->kind != PIECE_TERM)
		return parse_block(scanner, piece);
	if (piece->term == TERM_SORTED_FIELDS)
		return error_set(scanner->error, -EINVAL, ".SortedFields belongs after 'range' or 'if'");
	return 0;
}

/* Up to the next action, or the end. */
static void take_literal(Scanner *scanner, Pieces *pieces) {
	const char *start = scanner->next;

	scanner->next = strstr(start, "{{") ?: start + strlen(start);
	size_t length = scanner->next - start;
	while (after_prefix(scanner->next, "{{-") && length > 0 && strchr(SPACES, start[length - 1]))
		length--;
	if (length > 0)
		ARENA_PUSH(scanner->arena, *pieces)->text = arena_strndup(scanner->arena, start, length);
}

/* What stands between the braces, or NULL if they are not closed. */
static const char *take_action(Scanner *scanner) {
	const char *start = after_prefix(scanner->next, "{{-") ?: scanner->next + strlen("{{");
	const char *end = strstr(start, "}}");

	if (!end)
		return NULL;
	scanner->next = end + strlen("}}");
	if (end > start && end[-1] == '-') {
		end--;
		scanner->next += strspn(scanner->next, SPACES);
	}
	return text_trim(arena_strndup(scanner->arena, start, end - start));
}

/* Returns a Closer. */
static int parse_pieces(Scanner *scanner, Pieces *pieces) {
	for (take_literal(scanner, pieces); *scanner->next; take_literal(scanner, pieces)) {
		const char *action = take_action(scanner);

		if (!action)
			return error_set(scanner->error, -EINVAL, "a {{ is never closed");
		if (streq(action, "else"))
			return CLOSED_BY_ELSE;
		if (streq(action, "end"))
			return CLOSED_BY_END;
		int r = parse_action(scanner, action, ARENA_PUSH(scanner->arena, *pieces));
		if (r < 0)
			return r;
	}
	return CLOSED_BY_NOTHING;
}

int template_parse(Arena *arena, const char *text, Pieces *ret, Error *error) {
	Scanner scanner = { .arena = arena, .next = text, .error = error };
	Pieces pieces = {};

	if (strlen(text) > TEXT_SIZE_MAX)
		return error_set(error, -EFBIG, "it is longer than %zu KiB", TEXT_SIZE_MAX / 1024);
	int r = parse_pieces(&scanner, &pieces);
	if (r < 0)
		return r;
	if (r != CLOSED_BY_NOTHING)
		return error_set(error, -EINVAL, "an {{ %s }} has no 'if' or 'range'",
				 r == CLOSED_BY_END ? "end" : "else");
	*ret = pieces;
	return 0;
}

static void parse_part(Parser *parser, const Node *node, const Field *field, void *target) {
	const char *text = NULL;
	Error error;

	field_type_string.parse(parser, node, field, &text);
	if (text && template_parse(parser->arena, text, target, &error) < 0)
		parser_error(parser, node, "%s", error.message);
}

typedef Pieces field_value_part;
static const FieldType field_type_part = { "template text", parse_part };

static const Field template_fields[] = {
	{ FIELD(Template, subject, part) },
	{ FIELD(Template, body, part) },
	{},
};

void template_load(Parser *parser, const Source *source, const char *directory, const Node *name,
		   Template *template) {
	if (name->text[strspn(name->text, NAME_CHARACTERS)] || strstr(name->text, "..")) {
		parser_error(parser, name,
			     "a template's name has only letters, digits, '_', '-' and single dots");
		return;
	}

	AUTO_FREE char *local = xformat("%s.local/%s.yml", directory, name->text);
	AUTO_FREE char *usual = xformat("%s/%s.yml", directory, name->text);
	const char *path = access(local, F_OK) == 0 ? local : usual;
	if (access(path, F_OK) < 0 && errno == ENOENT) {
		parser_error(parser, name, "there is no %s/%s.yml", directory, node_shown(name));
		return;
	}

	const Node *document = source_read(source, path);
	if (document && fields_parse(parser, document, template_fields, template) &&
	    template->subject.count + template->body.count == 0)
		parser_error(parser, document, "a template needs 'subject' or 'body'");
}

/* `current` is the field that a range has reached. */
static const char *evaluate(const Piece *piece, const Rendering *rendering, const Pair *current) {
	switch (piece->term) {
	case TERM_SUBJECT:
		return rendering->subject;
	case TERM_BODY:
		return rendering->body;
	case TERM_SORTED_FIELDS:
		return rendering->fields.count > 0 ? rendering->fields.items[0].name : NULL;
	case TERM_NAME:
		return current->name;
	case TERM_VALUE:
		return current->value;
	case TERM_FIELD:
		FOR_EACH (field, rendering->fields)
			if (streq(field->name, piece->text))
				return field->value;
	}
	return NULL;
}

/* The field whose name comes next after that of `previous`, which is NULL at first. */
static const Pair *next_field(const Pairs *fields, const Pair *previous) {
	const Pair *next = NULL;

	FOR_EACH (field, *fields)
		if ((!previous || strcmp(field->name, previous->name) > 0) &&
		    (!next || strcmp(field->name, next->name) < 0))
			next = field;
	return next;
}

static void render(const Pieces *pieces, const Rendering *rendering, const Pair *current) {
	FOR_EACH (piece, *pieces) {
		switch (piece->kind) {
		case PIECE_LITERAL:
			rendering->put_literal(piece->text, rendering->userdata);
			break;
		case PIECE_TERM:
			rendering->put_value(evaluate(piece, rendering, current) ?: "", rendering->userdata);
			break;
		case PIECE_IF:
			render(is_empty(evaluate(piece, rendering, current)) ? &piece->otherwise
									     : &piece->inner,
			       rendering, current);
			break;
		case PIECE_RANGE:
			for (const Pair *field = NULL; (field = next_field(&rendering->fields, field));)
				render(&piece->inner, rendering, field);
			break;
		}
	}
}

void template_render(const Pieces *pieces, const Rendering *rendering) {
	render(pieces, rendering, &(Pair){});
}
