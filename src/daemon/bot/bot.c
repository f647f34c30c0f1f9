#include "daemon/bot/bot.h"

#include <inttypes.h>

#include "base/log.h"
#include "base/loop.h"
#include "daemon/bot/api.h"
#include "daemon/bot/commands.h"
#include "daemon/bot/messages.h"

#define BACKOFF_MIN SECOND
#define BACKOFF_MAX (5 * MINUTE)
/* From one poll's start to the next, in case the server does not wait as it was asked to. */
#define SPACING_IDLE SECOND
#define SPACING_BUSY (100 * MSEC)
#define SEND_ATTEMPTS_MAX 4
#define STRANGERS_MAX 16

enum {
	HTTP_BAD_REQUEST = 400,
	HTTP_UNAUTHORIZED = 401,
	HTTP_NOT_FOUND = 404,
	HTTP_CONFLICT = 409,
	HTTP_TOO_MANY_REQUESTS = 429,
	HTTP_SERVER_ERROR = 500,
};

static const PoolLimits one_worker = { .max_parallel = 1, .max_workers = 1, .idle_timeout = MINUTE };

/* The failures of one kind of call since its last success. */
typedef struct Trouble {
	unsigned count;
	int status; /* of the one that was logged last */
} Trouble;

/* Everything that belongs to one token on one server. Zero is none. */
typedef struct Session {
	Pool *pool;
	Pending *pending; /* a call, or the making of an answer */
	int64_t offset;
	usec_t polled_at;
	usec_t next_poll;
	Trouble polling;
	Trouble sending;

	Updates commands;
	size_t n_taken;
	Chat chat;      /* of the command that was taken last */
	Strings unsent; /* its answer */
	size_t n_sent;
	unsigned n_attempts; /* at the next message */
} Session;

struct Bot {
	Manager *manager;
	Generation *generation;
	Timer *resume;
	Session session;
	Integers strangers; /* chats that the log has named */
};

static void advance(void *userdata);

static const BotSettings *settings_of(const Bot *bot) {
	return &bot->generation->settings.telegram_bot;
}

static ApiClient client_of(Bot *bot, ApiDoneFn done) {
	return (ApiClient){ bot->session.pool, settings_of(bot), done, bot };
}

static bool is_among(const Integers *chats, int64_t chat) {
	FOR_EACH (item, *chats)
		if (*item == chat)
			return true;
	return false;
}

/* Returns whether the failure is news. */
static bool note_trouble(Trouble *trouble, const ApiResult *result) {
	bool is_news = trouble->count == 0 || trouble->status != result->status;

	trouble->count++;
	trouble->status = result->status;
	return is_news;
}

static void back_off(Bot *bot, unsigned n_failures, const ApiResult *result) {
	usec_t delay = BACKOFF_MIN;

	for (unsigned i = 1; i < n_failures && delay < BACKOFF_MAX; i++)
		delay *= 2;
	timer_set(bot->resume, clock_now() + MAX(MIN(delay, BACKOFF_MAX), result->retry_after));
}

static const char *advice(int status) {
	switch (status) {
	case HTTP_UNAUTHORIZED:
		return " Check telegram_bot.token.";
	case HTTP_NOT_FOUND:
		return " Check telegram_bot.token and telegram_bot.api_url.";
	case HTTP_CONFLICT:
		return " Another host or a webhook uses this token; each host needs a bot of its own.";
	default:
		return "";
	}
}

static void on_polled(ApiResult *result, void *userdata) {
	Bot *bot = userdata;
	Session *session = &bot->session;
	bool is_backlog = session->offset == OFFSET_NEWEST;
	size_t count = result->updates.count;

	session->pending = NULL;
	if (result->failure) {
		if (note_trouble(&session->polling, result))
			log_warning("The Telegram bot cannot fetch commands (%s), and keeps trying.%s",
				    result->failure, advice(result->status));
		back_off(bot, session->polling.count, result);
		return;
	}
	if (is_backlog)
		log_info("The Telegram bot is listening.");
	else if (session->polling.count > 0)
		log_info("The Telegram bot can fetch commands again.");
	session->polling = (Trouble){};

	/* After a quiet week Telegram numbers updates anew, so an offset is kept only until it has served. */
	session->offset = count > 0 ? result->updates.items[count - 1].id + 1 : 0;
	session->next_poll = session->polled_at + (count > 0 || is_backlog ? SPACING_BUSY : SPACING_IDLE);
	if (!is_backlog) {
		updates_clear(&session->commands);
		session->commands = MOVE(result->updates);
		session->n_taken = 0;
	}
	advance(bot);
}

static void poll_for_commands(Bot *bot) {
	Session *session = &bot->session;
	const ApiClient client = client_of(bot, on_polled);
	usec_t wait = session->offset == OFFSET_NEWEST ? 0 : settings_of(bot)->poll_interval;

	session->polled_at = clock_now();
	session->pending = api_get_updates(&client, session->offset, wait);
}

static bool may_pass(const ApiResult *result) {
	return result->status < HTTP_BAD_REQUEST || result->status >= HTTP_SERVER_ERROR ||
	       result->status == HTTP_TOO_MANY_REQUESTS;
}

static void on_sent(ApiResult *result, void *userdata) {
	Bot *bot = userdata;
	Session *session = &bot->session;

	session->pending = NULL;
	if (!result->failure) {
		session->sending = (Trouble){};
		session->n_attempts = 0;
		session->n_sent++;
		advance(bot);
		return;
	}

	if (note_trouble(&session->sending, result))
		log_warning("The Telegram bot cannot answer chat %" PRIi64 " (%s).", session->chat.id,
			    result->failure);
	session->n_attempts++;
	if (!may_pass(result) || session->n_attempts == SEND_ATTEMPTS_MAX)
		strings_clear(&session->unsent);
	back_off(bot, session->n_attempts, result);
}

static void on_answered(const char *text, void *userdata) {
	Bot *bot = userdata;
	Session *session = &bot->session;

	session->pending = NULL;
	strings_clear(&session->unsent);
	session->unsent = messages_from_text(text);
	session->n_sent = 0;
	session->n_attempts = 0;
	advance(bot);
}

/* The line tells an operator the number to allow. Anyone can write to a bot, so there are only a few. */
static void note_stranger(Bot *bot, int64_t chat) {
	if (bot->strangers.count == STRANGERS_MAX || is_among(&bot->strangers, chat))
		return;
	*PUSH(bot->strangers) = chat;
	log_info("The Telegram bot ignores chat %" PRIi64 ", which is not in telegram_bot.allowed_chats.",
		 chat);
}

static const Update *take_command(Bot *bot) {
	Session *session = &bot->session;

	while (session->n_taken < session->commands.count) {
		const Update *update = &session->commands.items[session->n_taken++];

		if (!update->text)
			continue;
		if (is_among(&settings_of(bot)->allowed_chats, update->chat.id))
			return update;
		note_stranger(bot, update->chat.id);
	}
	return NULL;
}

/* Starts whatever comes next. Nothing is pending. */
static void advance(void *userdata) {
	Bot *bot = userdata;
	Session *session = &bot->session;

	/* A reload may have taken the chat off the list since it asked. */
	if (session->n_sent < session->unsent.count &&
	    is_among(&settings_of(bot)->allowed_chats, session->chat.id)) {
		const ApiClient client = client_of(bot, on_sent);
		session->pending =
			api_send_message(&client, session->chat, session->unsent.items[session->n_sent]);
		return;
	}
	strings_clear(&session->unsent);

	const Update *command = take_command(bot);
	if (command) {
		session->chat = command->chat;
		session->pending = command_answer(bot->manager, command->text, on_answered, bot);
	} else if (clock_now() < session->next_poll) {
		timer_set(bot->resume, session->next_poll);
	} else {
		poll_for_commands(bot);
	}
}

static void end_session(Bot *bot) {
	Session *session = &bot->session;

	timer_stop(bot->resume);
	pending_cancel(&session->pending);
	/* Telegram allows one poll at a time, so the worker must not go on with its own. */
	pool_free(session->pool);
	updates_clear(&session->commands);
	strings_clear(&session->unsent);
	*session = (Session){};
}

static bool is_same_bot(const BotSettings *a, const BotSettings *b) {
	return bot_is_active(a) == bot_is_active(b) && streq(a->token, b->token) &&
	       streq(a->api_url, b->api_url);
}

void bot_configure(Bot *bot) {
	if (!bot)
		return;

	AUTO(generation_unref) Generation *old = bot->generation;
	Session *session = &bot->session;
	bool was_active = session->pool;

	bot->generation = generation_ref(bot->manager->generation);
	bot->strangers.count = 0;
	if (old && is_same_bot(&old->settings.telegram_bot, settings_of(bot))) {
		/* Whoever reloads may have mended something, but a wait that Telegram asked for stands. */
		if (!session->pending && session->polling.count > 0 &&
		    session->polling.status != HTTP_TOO_MANY_REQUESTS)
			timer_set(bot->resume, 0);
		return;
	}

	end_session(bot);
	if (bot_is_active(settings_of(bot))) {
		*session =
			(Session){ .pool = pool_new("/proc/self/exe", one_worker), .offset = OFFSET_NEWEST };
		timer_set(bot->resume, 0);
	} else if (was_active) {
		log_info("The Telegram bot is off.");
	}
}

Bot *bot_new(Manager *manager) {
	Bot *bot = NEW(Bot);

	bot->manager = manager;
	bot->resume = timer_new(advance, bot);
	manager->bot = bot;
	bot_configure(bot);
	return bot;
}

void bot_free(Bot *bot) {
	if (!bot)
		return;
	end_session(bot);
	bot->manager->bot = NULL;
	timer_free(bot->resume);
	generation_unref(bot->generation);
	free(bot->strangers.items);
	free(bot);
}
