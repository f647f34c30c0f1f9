#pragma once

/* One store in the test's directory, and its answers as text. */

#include "base/text.h"
#include "store/database.h"
#include "store/store.h"
#include "support.h"

#define CACHE_SIZE 65536

extern Store *store;
extern Snapshot snapshot;
extern const char *answer; /* NULL until a callback has run */

void close_store(void);
/* Opens it, or closes it and opens it again. */
void reopen(void);
const char *database_path(void);
/* Closes the store, and runs the SQL on its file. */
void edit(const char *sql);
/* Every value of every row, run together with commas. */
const char *query(const char *path, const char *sql);

/* Answers "done" or the failure. */
void on_done(const char *failure, void *userdata);
const char *await_answer(void);
const char *flush(void);
/* The messages, run together, or the failure. A limit of 0 is none. */
const char *list(EventFilter filter);
