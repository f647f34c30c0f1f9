#pragma once

/* Decides who a web request is from. sermo-web asks about each, and holds no password of its own. */

#include "daemon/manager.h"
#include "daemon/web/visitor.h"

/* The first three are roles, from the least to the most. */
typedef enum Entry {
	ENTRY_UNAUTHENTICATED,
	ENTRY_GUEST,
	ENTRY_ADMIN,
	ENTRY_MISDIRECTED,
	ENTRY_THROTTLED,
	ENTRY_BUSY, /* the password cannot be checked now */
} Entry;

extern const char *const entry_names[];

typedef struct Knock {
	const char *host;
	const char *peer;
	const char *forwarded_for;
	const char *password; /* NULL if none was given */
} Knock;

typedef struct Admission {
	Entry entry;
	ClientAddress client;
	usec_t retry_after;
} Admission;

typedef void (*AdmissionFn)(const Admission *admission, void *userdata);

typedef struct Door Door;

extern const JobKind password_job;

Door *door_new(Manager *manager);
/* Whoever still waits is told that it is busy. */
void door_free(Door *door);
/* After a reload: forgets which passwords were right, but not who has guessed. */
void door_reset(Door *door);

/* Calls back exactly once, and before it returns unless a bcrypt hash has to be computed. */
void door_knock(Door *door, const Knock *knock, AdmissionFn done, void *userdata);
