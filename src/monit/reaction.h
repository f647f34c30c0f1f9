#pragma once

/* Makes a test into a rule or a watch, according to what follows its `then`. */

#include "monit/entry.h"

void translate_test(Translation *translation, Entry *entry, Statement *statement);
/* One that no statement asks for. Whatever there is to say about it goes to the entry's first. */
void add_implicit_test(Test *test, Deed deed);

/* An empty test of the entry. */
Test test_of(Translation *translation, Entry *entry, Statement *statement);
/* Gives the test a new check of that type, and returns it. */
json_t *test_begin_check(Test *test, const char *name, const char *type);
/* Returns false. */
bool test_give_up(Test *test, const char *reason);
/* Takes "not exist" or "exist", and returns which: 0 or 1. Otherwise -1. */
int test_take_existence(Test *test);
