#pragma once

/* A `check` with the statements under it. A process becomes a service; the others become host watches. */

#include "monit/translation.h"

typedef struct Entry Entry;

/* One `if`, on its way to becoming a watch or a rule. */
typedef struct Test {
	Translation *translation;
	Entry *entry;
	Statement *statement;
	Words words; /* those that are left */

	const char *name; /* after its entry's; NULL for just that */
	json_t *check;
	json_t *condition; /* if a rule says it better than the check does */
	const char *message;
	bool is_change; /* it holds for one cycle only, so no window could fill */
} Test;

typedef struct EntryType {
	const char *keywords;
	/* May be NULL. Returns whether the entry can be translated. */
	bool (*begin)(Translation *translation, Entry *entry);
	/* Takes the words up to the window, and fills in the check. Returns whether Sermo has one. */
	bool (*read_test)(Test *test);
	/* May be NULL. Adds the test that Monit makes without being told. */
	void (*finish)(Translation *translation, Entry *entry);
} EntryType;

extern const EntryType monit_process, monit_host, monit_filesystem, monit_file, monit_program, monit_system,
	monit_network;

struct Entry {
	const EntryType *type;
	Statement *head;
	Statements body;
	const char *name;  /* in Sermo */
	bool is_name_free; /* no document has it yet */
	bool is_dropped;
	struct {
		Entry **items;
		size_t count;
	} dependents;

	/* What its statements say. */
	const char *unit; /* that its start, restart or stop program names */
	bool has_method[DEED_RESTART + 1];
	bool is_passive;
	bool is_disabled;
	int64_t every; /* so many cycles */
	const char *category;
	const char *monitor;
	Strings recipients;
	usec_t reminder;

	/* What it has become so far. */
	json_t *service; /* its own, or one that a test of its acts on */
	size_t n_tests;
	bool has_existence_test;
	json_t *file_watch; /* which further tests of the file can join */
	json_t *command;
	const char *mount_point;
	const char *device;
};

/* The value that follows one of these keywords in its first statement, or NULL. */
const char *entry_option(const Entry *entry, const char *keywords);
/* Reads the statements that need no other entry: methods, mode, schedule, group and recipients. */
void entry_read_attributes(Translation *translation, Entry *entry);
/* Gives a service or a host watch its name, and what those statements say. */
json_t *entry_new_document(Translation *translation, const Entry *entry, const char *name);
/* Sets `notify`, if its recipients are not the global ones. */
void entry_put_recipients(const Translation *translation, const Entry *entry, json_t *map);
/* Whether Monit could do that to it by itself. */
bool entry_allows(const Entry *entry, Deed deed);
