#pragma once

/* Any thread may call these. With bcrypt they block, for seconds at the highest cost. */

#include "base/error.h"
#include "config/credential.h"

/* The time that it takes says nothing of how much matched. A malformed credential matches nothing. */
bool password_matches(const char *credential, const char *password);

/* Each makes a credential with a fresh salt. */
int password_hash_sha256(const char *password, char **ret, Error *error);
int password_hash_bcrypt(const char *password, int cost, char **ret, Error *error);
