#pragma once

/* Which init system this host runs, and the backend for it. */

#include "backend/backend.h"
#include "config/global.h"

/*
 * `flag` (from --backend; may be NULL) beats SERMO_BACKEND, which beats `configured`; "auto" detects.
 * The result is NULL for backend "none". Fails for an unknown name or one that is not built in.
 */
int init_select(const char *flag, InitChoice configured, const BackendType **ret, Error *error);

static inline const char *init_name(const BackendType *type) {
	return type ? type->name : "none";
}
