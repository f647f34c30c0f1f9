#pragma once

/* Templates: literal text with a few actions in the syntax of Go's. docs/notifiers.md has the language. */

#include "base/error.h"
#include "config/field.h"
#include "config/source.h"

typedef struct Pieces {
	struct Piece *items;
	size_t count;
} Pieces;

/* A part that has no pieces stays as it was generated. */
typedef struct Template {
	Pieces subject;
	Pieces body;
} Template;

/* Reads the template that the scalar `name` names, from `directory`.local or else `directory`. */
void template_load(Parser *parser, const Source *source, const char *directory, const Node *name,
		   Template *template);
/* The arena owns the result. */
int template_parse(Arena *arena, const char *text, Pieces *ret, Error *error);

typedef struct Rendering {
	const char *subject;
	const char *body;
	Pairs fields; /* in any order */
	/* One takes the template's own text, and the other whatever an action puts in. */
	void (*put_literal)(const char *text, void *userdata);
	void (*put_value)(const char *text, void *userdata);
	void *userdata;
} Rendering;

void template_render(const Pieces *pieces, const Rendering *rendering);
