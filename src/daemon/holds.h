#pragma once

/* What can keep Sermo from acting by itself. None of it binds a person. */

#include "daemon/service.h"

typedef struct Hold {
	const char *name;
	/* Why it holds now, and until when if that is known; NULL if it does not. The caller frees it. */
	char *(*reason)(const Service *service, const UnitState *unit);
	/* What is worth knowing while it does not hold. May be NULL. */
	char *(*remark)(const Service *service);
} Hold;

/* Those that come before the guards, up to one without a name. */
extern const Hold holds[];

/* These two come after the guards, in this order, with the dry run between them. */
extern const Hold policy_hold;
extern const Hold panic_hold;
