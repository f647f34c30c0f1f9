#pragma once

/* Calls to Telegram's Bot API. They run in an unprivileged worker, which alone reads what comes back. */

#include "config/telegram.h"
#include "worker/pool.h"

/* Where an answer goes. */
typedef struct Chat {
	int64_t id;
	int64_t topic; /* of a forum, or 0 */
} Chat;

typedef struct Update {
	int64_t id;
	Chat chat;
	char *text; /* one clean line; NULL for anything but a message with text */
} Update;

typedef struct Updates {
	Update *items;
	size_t count;
} Updates;

void updates_clear(Updates *updates);

typedef struct ApiResult {
	const char *failure; /* NULL on success; it never holds the token */
	int status;          /* of HTTP, or 0 if there was no answer */
	usec_t retry_after;  /* what Telegram asked for, or 0 */
	Updates updates;     /* the callback may move them out */
} ApiResult;

typedef void (*ApiDoneFn)(ApiResult *result, void *userdata);

typedef struct ApiClient {
	Pool *pool;
	const BotSettings *settings;
	ApiDoneFn done;
	void *userdata;
} ApiClient;

extern const JobKind bot_api_job;

/* Asks for the newest update alone, and has Telegram forget the others. */
#define OFFSET_NEWEST (-1)

/* Confirms the updates before `offset`, unless that is 0, and waits for more. */
Pending *api_get_updates(const ApiClient *client, int64_t offset, usec_t wait);
Pending *api_send_message(const ApiClient *client, Chat chat, const char *text);
