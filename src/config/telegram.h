#pragma once

/* The global key `telegram_bot`. */

#include "config/field.h"

typedef struct BotSettings {
	bool enabled;
	const char *token;
	Integers allowed_chats;
	usec_t poll_interval;
	const char *api_url; /* without a final slash */
} BotSettings;

DECLARE_FIELD_TYPE(telegram_bot, BotSettings);
extern const Field telegram_bot_fields[];

static inline bool bot_is_active(const BotSettings *settings) {
	return settings->enabled && settings->token;
}
