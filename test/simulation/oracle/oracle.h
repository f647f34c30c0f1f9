#pragma once

/*
 * Judges everything that Sermo does to the world, at the moment when it does it. It goes by the world's
 * truth and by what operators have asked for, never by what the daemon believes.
 */

#include "scenario/profiles.h"
#include "store/record.h"

typedef enum LockKind {
	LOCK_OWNED,   /* by a process, as `sermoctl lock` takes it */
	LOCK_TIMED,   /* until it expires */
	LOCK_PLANTED, /* a file that nobody can read, and that came without asking the daemon */
	LOCK_KINDS,
} LockKind;

typedef struct HeldLock {
	usec_t since; /* 0 if it is not held */
	usec_t until;
	Proc *owner;
} HeldLock;

/* What operators have asked for. A moment is 0 while that is not so. */
typedef struct Wishes {
	const Setup *setup;
	usec_t setup_since;
	usec_t panic_since;
	usec_t paused_since[UNIT_COUNT];
	bool is_asking; /* for an operation, in this very call */
	HeldLock locks[UNIT_COUNT][LOCK_KINDS];
} Wishes;

extern Wishes wishes;

/* deeds.c */
void oracle_reset(void);
size_t oracle_count_operations(void);
/* Whether one of the first `count` operations is still running. */
bool oracle_is_waiting(size_t count);
/* Whether the code that is running belongs to an operation that has passed its gates. */
bool oracle_is_acting(void);
void oracle_on_probe(const Unit *unit, Flag flag, bool is_up);

/* gates.c */
void oracle_on_job(const Unit *unit, Order order);
void oracle_on_lock_granted(const Unit *unit);

/* stops.c */
/* The unit's stop job is about to end. */
void oracle_on_stopped(const Unit *unit);
/* A shutdown or an upgrade begins, after which no stop can be told from one of theirs. */
void oracle_on_upheaval(void);
void oracle_on_monitor(const Unit *unit);
void oracle_on_daemon_start(void);

/* signals.c */
void oracle_on_signal(Proc *proc, int number);

/* results.c */
void oracle_on_journal(const char *message, const Strings *fields);
void oracle_on_storing(const ServiceRecord *record);
void oracle_on_stored(const ServiceRecord *record);
void oracle_on_write_lost(const ServiceRecord *record);
void oracle_on_crash(void);
/* Someone else wants the unit down, which overtakes an interrupted restart. */
void oracle_on_foreign_stop(const Unit *unit);
/* A daemon has put `wishes.setup` in force. */
void oracle_on_configured(void);
/* All trouble has ended, and a daemon has had time to tidy up. */
void oracle_on_calm(void);
