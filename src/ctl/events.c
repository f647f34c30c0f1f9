/* Listing, following and deleting events, and compacting the database. */

#include <stdio.h>

#include "base/bus.h"
#include "base/text.h"
#include "ctl/failure.h"
#include "ctl/render.h"
#include "ctl/verbs.h"

#define EVENTS_DEFAULT 50
#define FOLLOW_PAGE 500
/* sermod drops signals for a client that is behind, and says nothing when it starts. */
#define FOLLOW_POLL (3 * SECOND)
#define RECONNECT_DELAY (500 * MSEC)

typedef struct Feed {
	Client client;
	char *service;
	bool is_watch;   /* `service` is a watch's name */
	int64_t last_id; /* of those that were printed */
	bool has_begun;
	sd_bus_slot *subscription;
	bool signalled;
} Feed;

static void feed_clear(Feed *feed) {
	sd_bus_slot_unref(feed->subscription);
	client_clear(&feed->client);
	free(feed->service);
}
DEFINE_AUTO_CLEAR(Feed, feed_clear)

/* The newest at first, and then whatever came after those, oldest first. */
static int fetch(Feed *feed, json_t **ret) {
	const Invocation *invocation = feed->client.invocation;
	uint32_t limit = feed->has_begun ? FOLLOW_PAGE : (uint32_t)invocation->limit ?: EVENTS_DEFAULT;
	AUTO_JSON json_t *reply = NULL;
	/* The two that cannot be given empty come last, where they can be left out. */
	unsigned n_texts = (feed->service != NULL) + (invocation->kind != NULL);

	/* clang-format off */
	int r = client_call(&feed->client, &(Call){ "GetEvents" }, &reply, "a{sv}", 6 + n_texts,
			    "limit", "u", limit,
			    "since", "t", invocation->since,
			    "until", "t", invocation->until,
			    "before_id", "t", invocation->before_id,
			    "after_id", "t", feed->last_id,
			    "oldest_first", "b", feed->has_begun,
			    !feed->service ? "kind" : feed->is_watch ? "watch" : "service", "s", feed->service ?: invocation->kind,
			    "kind", "s", invocation->kind);
	/* clang-format on */
	if (r >= 0)
		*ret = json_incref(json_array_get(reply, 0));
	return r;
}

static int open_feed(Feed *feed, const Invocation *invocation, json_t **ret) {
	Client *client = &feed->client;
	const char *name = invocation->operand;

	int r = name ? client_open_service_or_watch(client, invocation) : client_open(client, invocation);
	/* A service or watch that was removed still has its history. */
	bool configured = r != -ENOENT;
	if (r < 0 && configured)
		return r;

	feed->service = xstrdup(client->service ? client_service_name(client) : name);
	feed->is_watch = client->is_watch;
	r = fetch(feed, ret);
	if (r >= 0 && !configured && json_array_size(*ret) == 0) {
		json_decref(MOVE(*ret));
		feed->is_watch = true;
		r = fetch(feed, ret);
	}
	return r >= 0 && !configured && json_array_size(*ret) == 0 ? -ENOENT : r;
}

static void print_next(Feed *feed, json_t *event) {
	const Invocation *invocation = feed->client.invocation;

	feed->last_id = get_int(event, "id");
	if (!invocation->ids)
		json_object_del(event, "id");
	if (invocation->json)
		print_json_line(event);
	else
		print_event_line(event, feed->service ? EVENTS_OF_ONE : EVENTS_OF_ALL);
}

static int on_event(sd_bus_message *announcement, void *userdata, sd_bus_error *error) {
	((Feed *)userdata)->signalled = true;
	return 0;
}

/* Without it, polling alone finds the events. */
static void subscribe(Feed *feed) {
	const Client *client = &feed->client;

	sd_bus_match_signal(client->bus, &feed->subscription, client->private_socket ? NULL : SERMO_BUS_NAME,
			    MANAGER_PATH, MANAGER_INTERFACE, "Event", on_event, feed);
}

static void await_signal(Feed *feed) {
	usec_t deadline = clock_now() + FOLLOW_POLL;

	while (!MOVE(feed->signalled)) {
		usec_t left = deadline - clock_now();
		int r = sd_bus_process(feed->client.bus, NULL);

		if (r < 0 || left <= 0 || (r == 0 && sd_bus_wait(feed->client.bus, (uint64_t)left) < 0))
			return;
	}
}

static int reconnect(Feed *feed) {
	const Invocation *invocation = feed->client.invocation;

	feed->subscription = sd_bus_slot_unref(feed->subscription);
	client_clear(&feed->client);
	feed->client.starts_nothing = true;
	int r = client_open(&feed->client, invocation);
	if (r >= 0)
		subscribe(feed);
	return r;
}

/* The signals only wake us. What is printed comes from the database, by ID, so none is missed or repeated. */
static int follow(Feed *feed) {
	Client *client = &feed->client;
	bool is_cut_off = false;

	feed->has_begun = true;
	/* Or an administrator could not stop sermod while anyone follows. */
	client->starts_nothing = true;
	subscribe(feed);
	while (fflush(stdout) == 0) {
		AUTO_JSON json_t *events = NULL;
		bool is_connected = sd_bus_is_open(client->bus) > 0;

		/* ssh might ask for a password at every try. */
		if (!is_connected && invocation_remote(client->invocation))
			return report_failure(client, -ECONNRESET);
		int r = is_connected ? 0 : reconnect(feed);
		if (r >= 0)
			r = fetch(feed, &events);
		if (r < 0 && !is_cut_off && !client->invocation->quiet)
			warning("waiting for sermod: %s", r == -EIO ? client->failure : "it does not answer");
		is_cut_off = r < 0;

		for (size_t i = 0; i < json_array_size(events); i++)
			print_next(feed, json_array_get(events, i));
		if (is_cut_off)
			clock_sleep_until(clock_now() + RECONNECT_DELAY);
		else if (json_array_size(events) == 0)
			await_signal(feed);
	}
	return EXIT_ERROR;
}

int run_events(const Invocation *invocation) {
	AUTO(feed_clear) Feed feed = {};
	AUTO_JSON json_t *events = NULL;

	if (invocation->follow && (invocation->until || invocation->before_id))
		return fail(EXIT_USAGE, "--follow has no end, so it cannot be used with %s",
			    invocation->until ? "--until" : "--before-id");
	int r = open_feed(&feed, invocation, &events);
	if (r < 0)
		return report_failure(&feed.client, r);

	if (invocation->follow) {
		for (size_t i = json_array_size(events); i > 0; i--)
			print_next(&feed, json_array_get(events, i - 1));
		return follow(&feed);
	}
	for (size_t i = 0; !invocation->ids && i < json_array_size(events); i++)
		json_object_del(json_array_get(events, i), "id");
	if (invocation->json)
		print_json(events);
	else if (json_array_size(events) > 0)
		print_events(events, feed.service ? EVENTS_OF_ONE : EVENTS_OF_ALL);
	else if (!invocation->quiet)
		print(STYLE_PLAIN, "no events\n");
	return EXIT_OK;
}

static int call_with_before(Client *client, const Invocation *invocation, const char *method, json_t **ret) {
	int r = client_open(client, invocation);

	return r < 0 ? r
		     : client_call(client, &(Call){ method, .may_prompt = true }, ret, "a{sv}",
				   invocation->before ? 1 : 0, "before", "t", invocation->before);
}

int run_events_clear(const Invocation *invocation) {
	AUTO(client_clear) Client client = {};
	AUTO_JSON json_t *reply = NULL;

	int r = call_with_before(&client, invocation, "ClearEvents", &reply);
	if (r < 0)
		return report_failure(&client, r);

	AUTO_JSON json_t *document = json_pack("{sO?}", "pruned", json_array_get(reply, 0));
	long long count = get_int(document, "pruned");
	if (invocation->json)
		print_json(document);
	else if (!invocation->quiet)
		print(STYLE_PLAIN, "deleted %lld event%s\n", count, count == 1 ? "" : "s");
	return EXIT_OK;
}

static void print_compaction(const json_t *result) {
	long long events = get_int(result, "events");

	print(STYLE_PLAIN, "history: %lld rows rolled up, %lld deleted, %lld left\n",
	      get_int(result, "rolled"), get_int(result, "pruned") - events, get_int(result, "archives"));
	print(STYLE_PLAIN, "events:  %lld deleted\n", events);
	print(STYLE_PLAIN, "space:   %lld KiB given back\n", get_int(result, "vacuum") / 1024);
}

int run_state_compact(const Invocation *invocation) {
	AUTO(client_clear) Client client = {};
	AUTO_JSON json_t *reply = NULL;

	int r = call_with_before(&client, invocation, "Compact", &reply);
	if (r < 0)
		return report_failure(&client, r);

	json_t *result = json_array_get(reply, 0);
	json_object_set_new(result, "before",
			    invocation->before ? json_string(format_timestamp(invocation->before).text)
					       : json_null());
	if (invocation->json)
		print_json(result);
	else if (!invocation->quiet)
		print_compaction(result);
	return EXIT_OK;
}
