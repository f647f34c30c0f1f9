#pragma once

/*
 * What the scripts in completion/ ask, so that they need no list of verbs and flags:
 *
 *	sermoctl __complete [WORD...] PARTIAL
 *
 * The words are those that follow the program's name, unquoted, and the last is the one at the cursor. The
 * first line of the answer says what belongs there:
 *
 *	words      one of the lines that follow, each a whole word, and perhaps a tab and its description
 *	files      a path, after "--flag=" if the word starts so
 *	hosts      the same for a host that ssh knows
 *	command N  part of another command, which starts after the first N words
 */

#define COMPLETE_VERB "__complete"

/* `words` is NULL-terminated. Never fails, starts nothing, and waits a second at most. */
void complete(char **words);
