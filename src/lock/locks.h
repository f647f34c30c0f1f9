#pragma once

/*
 * The locks under the runtime directory: named ones in locks/, and one for each running operation in
 * ops/. Every change is made under one mutex, so a named lock and an operation never overlap. Nothing
 * here waits for that mutex: a change gives -EAGAIN while someone else has it.
 */

#include "lock/lock-file.h"

typedef struct Locks {
	Lock *items;
	size_t count;
} Locks;

void locks_clear(Locks *locks);
DEFINE_AUTO_CLEAR(Locks, locks_clear)

char *locks_directory(const char *runtime);
/* The service that a file of that directory belongs to, or NULL if it is no lock. */
char *locks_service_of(const char *file_name);

/* A service's named locks, in any state. */
int locks_list(const char *runtime, const char *service, Locks *ret, Error *error);
/* Only those that block. */
int locks_list_active(const char *runtime, const char *service, Locks *ret, Error *error);
void locks_keep_active(Locks *locks);
bool locks_have_fence(const Locks *locks);
/* Removes those that are stale or expired, if the mutex is free. */
void locks_reclaim(const char *runtime, const char *service);

typedef struct LockRequest {
	const char *service;
	const char *name; /* may be NULL */
	const char *reason;
	usec_t ttl;
	ProcessHandle owner;
	ProcessHandle child;
} LockRequest;

/* -EBUSY while an operation runs on the service; -EEXIST if that lock is active. */
int named_lock_take(const char *runtime, const LockRequest *request, char **ret_path, Error *error);
/* With `owner`, only if the file still names that process. Returns whether a file was removed. */
int named_lock_release(const char *runtime, const char *service, const char *name, const ProcessHandle *owner,
		       Error *error);
/* The same for one that is stale or expired. -EEXIST if it is active. */
int named_lock_reclaim(const char *runtime, const char *service, const char *name, Error *error);

/*
 * A fence is a named lock that bears a unit's name and has no TTL. Its file does not show whether that unit
 * still runs, so it is active until it is released. Taking it replaces one that an earlier run left.
 */
int fence_take(const char *runtime, const char *service, const char *unit, const char *invocation,
	       Error *error);
/* Only while the file is of that invocation. Returns whether it was removed. */
int fence_release(const char *runtime, const char *service, const char *unit, const char *invocation,
		  Error *error);

/* -EEXIST if an operation runs on the service. */
int operation_lock_take(const char *runtime, const char *service, Error *error);
void operation_lock_release(const char *runtime, const char *service);
bool operation_lock_is_held(const char *runtime, const char *service);
