#pragma once

/* A type of notifier is one file with its field table, one line in registry.c, and its tests. */

#include "notify/attempt.h"
#include "notify/message.h"
#include "notify/notifier.h"

struct NotifierType {
	const char *name;
	const char *doc;
	Privilege privilege;
	size_t config_size;
	const Field *fields;

	/* Judges what the table cannot, and may complete `config`. Called only if the fields parsed. */
	void (*validate)(Parser *parser, const Node *node, void *config);
	/* NULL stands for always. */
	bool (*is_active)(const void *config);

	/* On the loop: appends all that `send` needs, which is at most PREPARED_MAX bytes. */
	void (*prepare)(const Notifier *notifier, const Notices *notices, Buffer *request);
	/* Plain blocking code that a worker calls. It concludes the attempt. */
	void (*send)(Wire *request, Attempt *attempt);
};

/* The rest of a job is for what the definition adds: its secrets, addresses and headers. */
#define PREPARED_MAX (JOB_REQUEST_MAX * 3 / 4)

/* Every type, NULL-terminated. */
extern const NotifierType *const notifier_types[];
extern const NotifierType notifier_tty;
extern const NotifierType notifier_wall;

const NotifierType *notifier_type_find(const char *name);
