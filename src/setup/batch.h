#pragma once

/* New files for one folder of the configuration. They are judged together, and written all or none. */

#include "setup/existing.h"

typedef struct Draft {
	const char *name;
	const char *path;
	const char *text;
	const char *fault; /* why it is left out, or NULL */
} Draft;

/* Everything in it lives in the arena of `existing`. */
typedef struct Batch {
	const Existing *existing;
	const char *folder;
	const char *directory;
	Strings reserved;
	struct {
		Draft **items;
		size_t count;
	} drafts;

	bool extends_paths;
	const char *old_main; /* the texts of the main file; the new one is NULL if it stays as it is */
	const char *new_main;
	const char *backup; /* once it is made */
} Batch;

/* `folder` is a key of `paths`. If the directory of that name beside the main file is not read, it will be.
 */
Batch batch_begin(const Existing *existing, const char *folder);
/* For services, in a directory that is read already. */
Batch batch_begin_in_place(const Existing *existing);

/* `wanted`, or that with a number: a name that no service, watch, file or earlier call has. */
const char *batch_reserve_name(Batch *batch, const char *wanted);
Draft *batch_add(Batch *batch, const char *name, const char *text);
/* Those without a fault. */
size_t batch_count(const Batch *batch);

/* Has the loader judge them. It finds fault with single drafts, and fails if the rest is invalid still. */
int batch_judge(Batch *batch, Error *error);
/* Has it judge them once more, with what is on the disk by now, and changes none. */
int batch_confirm(const Batch *batch, Error *error);
/* After that. No signal interrupts it, and a failure leaves everything as it was. */
int batch_write(Batch *batch, Error *error);
/* Reports a failure of these, and returns the exit status. */
int batch_report_failure(int code, const Error *error);
