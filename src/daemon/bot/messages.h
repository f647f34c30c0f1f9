#pragma once

/* Turns an answer into messages that Telegram takes. */

#include "base/strings.h"

/* In bytes. Telegram's limit is as many UTF-16 units, and no character has more of those than bytes. */
#define MESSAGE_SIZE_MAX 4096
#define MESSAGES_MAX 5

/* Splits between lines, shortens very long ones, and says how many did not fit. Nothing mentions a user. */
Strings messages_from_text(const char *text);
