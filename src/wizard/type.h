#pragma once

/* What one type of wizard adds to the flow that all follow, and what that flow offers it. */

#include "model/units.h"
#include "setup/batch.h"
#include "wizard/dialogue.h"

typedef struct Target {
	const char *name;    /* of its service or watch */
	const char *subject; /* its unit, path, interface, container or domain */
	const char *detail;  /* for the list; may be NULL */
	bool is_favoured;    /* the type's keyword chooses it */
	void *own;           /* the type's */
} Target;

typedef struct Targets {
	Target *items;
	size_t count;
} Targets;

typedef struct Answers {
	const char *monitor;  /* NULL if it was not asked */
	const char *interval; /* blank inherits */
	const char *notify;   /* as YAML; NULL for a service */
	bool acts;            /* by itself, so `dry_run` is asked */
	bool dry_run;
	void *own; /* the type's */
} Answers;

typedef struct WizardType WizardType;

typedef struct Wizard {
	const WizardType *type;
	Arena *arena;
	const Existing *existing;
	UnitFinder finder;
	Dialogue dialogue;
	Batch batch;
	Targets offered;
	Strings present; /* the subjects that the host has, whether or not they are offered */
} Wizard;

struct WizardType {
	const char *name;
	const char *summary;
	const char *plural;
	const char *folder;  /* a key of `paths` */
	const char *keyword; /* may be NULL */
	bool has_no_schedule;

	/* Calls wizard_offer() for each target. */
	int (*detect)(Wizard *wizard, Error *error);
	/* What each target must be asked for itself; may be NULL. */
	void (*ask_each)(Wizard *wizard, const Targets *chosen);
	/* What targets can share; may be NULL. */
	void (*ask)(Wizard *wizard, const Targets *sharing, Answers *answers);
	/* Calls wizard_draft() for each of the target's files. */
	void (*draft)(Wizard *wizard, const Target *target, const Answers *answers);
	/* The subject that a service or watch covers as this type would, or NULL. */
	const char *(*subject_of)(const Configured *configured);
	/* NULL: that is so if its subject is not `present`. */
	bool (*has_gone)(Wizard *wizard, const Configured *configured);
};

extern const WizardType wizard_service, wizard_docker, wizard_vm, wizard_mount, wizard_volume, wizard_net,
	wizard_uplink;

/* It is left out, with a note, if it is configured already. Its name is only a wish. */
void wizard_offer(Wizard *wizard, Target target);
/* `body` is the type's own keys. The answers to the common questions follow them. */
void wizard_draft(Wizard *wizard, const char *name, const char *body, const Answers *answers);
/* How many cycles in a row a watch must fail before it fires. */
const char *ask_cycles(Wizard *wizard);
/* A line of the dialogue that asks nothing. */
void wizard_note(const char *format, ...) PRINTF_LIKE(1, 2);

/* The key of a host watch's check if that is of this type, else NULL. */
const char *watch_check_key(const Configured *configured, const char *type, const char *key);
