#pragma once

/* Writes several files, each whole, and all or none. Signals wait until it has ended. */

#include "base/error.h"

typedef struct Transaction Transaction;

Transaction *transaction_begin(void);
void transaction_commit(Transaction *transaction);
/* Unless it was committed, this removes the files and directories that it created. */
void transaction_end(Transaction *transaction);
DEFINE_AUTO(Transaction, transaction_end)

/* With any missing parent. -EEXIST if anything has that name. */
int transaction_create(Transaction *transaction, const char *path, const char *text, Error *error);

typedef struct Revision {
	const char *before;
	const char *after;
} Revision;

/*
 * Keeps the file's owner and mode, and a copy of it whose name ends in ".bak". -ESTALE if it no longer says
 * `before`. This cannot be undone, so it comes last.
 */
int transaction_replace(Transaction *transaction, const char *path, const Revision *revision, char **backup,
			Error *error);
