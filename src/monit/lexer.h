#pragma once

/* Cuts one file into tokens. No error quotes the file, since any part of it may be a password. */

#include "base/error.h"
#include "monit/token.h"

/* Zero but for the first three is valid. */
typedef struct Lexer {
	Arena *arena;
	const char *next; /* the rest of the text */
	Where at;
	Token previous; /* the last one that was no noise */
	bool is_in_program_entry;
} Lexer;

/* 1 with a token, or 0 at the end. */
int lexer_next(Lexer *lexer, Token *ret, Error *error);

/* Fills the error with "FILE:LINE: CAUSE", and returns -EINVAL. */
int monit_syntax_error(Error *error, Where at, const char *cause);
