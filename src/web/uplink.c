#include "web/uplink.h"

#include <time.h>

#include "base/text.h"

#define REPORT_PATIENCE (30 * SECOND)
/*
 * A flood must not keep sermod busy. Writing a reply costs it about what reading that costs us, so a lane
 * rests some times as long after each, once it has used up what a page needs to load.
 */
#define REST_FACTOR 4
#define REST_PER_CALL (MSEC / 4)
#define REST_DEFERRED_MAX (500 * MSEC)

static const struct {
	size_t width;
	usec_t timeout;
} lane_limits[] = {
	/* sermod lets a guest have 16 calls in progress, and hangs up if 64 messages wait for us. */
	[LANE_READ] = { 8, 30 * SECOND },    [LANE_ADMIT] = { 16, 90 * SECOND },
	[LANE_INVENTORY] = { 4, MINUTE },    [LANE_SWITCH] = { 4, 10 * MINUTE },
	[LANE_OPERATION] = { 12, 6 * HOUR }, [LANE_SEARCH] = { 4, 2 * MINUTE },
};

typedef struct Question {
	Lane lane;
	sd_bus_message *message;
	sd_bus_slot *slot; /* once it has been sent */
	AnswerFn answered;
	FailureFn failed;
} Question;

struct Uplink {
	Site *site;
	sd_bus *bus;
	LoopFn changed;
	struct {
		List waiting;
		size_t n_in_flight;
		usec_t rested_at; /* when it will have had all the rest that it owes */
	} lanes[COUNT(lane_limits)];
	Timer *rest_end;
};

static unsigned status_for(const Exchange *exchange, const sd_bus_error *error) {
	static const struct {
		const char *name;
		unsigned status;
	} statuses[] = {
		{ SD_BUS_ERROR_UNKNOWN_OBJECT, MHD_HTTP_NOT_FOUND },
		{ ERROR_NO_SUCH_SERVICE, MHD_HTTP_NOT_FOUND },
		{ ERROR_NO_SUCH_WATCH, MHD_HTTP_NOT_FOUND },
		{ ERROR_NO_SUCH_NOTIFIER, MHD_HTTP_NOT_FOUND },
		{ ERROR_NO_SUCH_MOUNT, MHD_HTTP_NOT_FOUND },
		{ ERROR_NO_SUCH_BUTTON, MHD_HTTP_NOT_FOUND },
		{ ERROR_NO_SUCH_CHECK, MHD_HTTP_NOT_FOUND },
		{ SD_BUS_ERROR_INVALID_ARGS, MHD_HTTP_BAD_REQUEST },
		{ ERROR_INVALID_CONFIGURATION, MHD_HTTP_CONFLICT },
		/* It was admitted as an administrator's, so a reload has withdrawn its ticket since. */
		{ SD_BUS_ERROR_ACCESS_DENIED, MHD_HTTP_PRECONDITION_FAILED },
	};

	for (size_t i = 0; i < COUNT(statuses); i++)
		if (sd_bus_error_has_name(error, statuses[i].name))
			return statuses[i].status;
	if (!exchange_reads(exchange) && sd_bus_error_has_name(error, SD_BUS_ERROR_FAILED))
		return MHD_HTTP_CONFLICT;
	return MHD_HTTP_SERVICE_UNAVAILABLE;
}

void respond_with_bus_error(Exchange *exchange, const sd_bus_error *error) {
	unsigned status = status_for(exchange, error);

	if (sd_bus_error_has_name(error, SD_BUS_ERROR_UNKNOWN_OBJECT))
		respond_error(exchange, status, "Nothing called '%s' is configured", exchange->name);
	else if (status == MHD_HTTP_PRECONDITION_FAILED)
		respond_error(exchange, status, "The configuration was reloaded meanwhile; nothing was done");
	else
		respond_error(exchange, status, "%s", error->message ?: error->name);
}

static void question_free(Exchange *exchange) {
	Question *question = MOVE(exchange->question);

	list_remove(&exchange->link);
	if (question->slot)
		exchange->site->uplink->lanes[question->lane].n_in_flight--;
	sd_bus_slot_unref(question->slot);
	sd_bus_message_unref(question->message);
	free(question);
}

static void fail_with_errno(Exchange *exchange, int code) {
	respond_error(exchange, MHD_HTTP_SERVICE_UNAVAILABLE, "sermod cannot be asked: %s", errno_text(code));
}

static int on_reply(sd_bus_message *reply, void *userdata, sd_bus_error *ignored);

static void wake_after_rest(Uplink *uplink) {
	usec_t first = INT64_MAX;

	for (size_t i = 0; i < COUNT(uplink->lanes); i++)
		if (uplink->lanes[i].waiting.count > 0 && uplink->lanes[i].n_in_flight < lane_limits[i].width)
			first = MIN(first, uplink->lanes[i].rested_at - REST_DEFERRED_MAX);
	timer_set(uplink->rest_end, first);
}

static void fill_lane(Uplink *uplink, Lane lane) {
	LIST_FOR_EACH (Exchange, exchange, uplink->lanes[lane].waiting) {
		Question *question = exchange->question;

		if (uplink->lanes[lane].n_in_flight >= lane_limits[lane].width)
			return;
		if (clock_now() < uplink->lanes[lane].rested_at - REST_DEFERRED_MAX) {
			wake_after_rest(uplink);
			return;
		}
		list_remove(&exchange->link);
		int r = sd_bus_call_async(uplink->bus, &question->slot, question->message, on_reply, exchange,
					  lane_limits[lane].timeout);
		if (r >= 0) {
			uplink->lanes[lane].n_in_flight++;
			continue;
		}
		question_free(exchange);
		fail_with_errno(exchange, r);
	}
}

static void on_rest_end(void *uplink) {
	for (Lane lane = 0; lane < COUNT(lane_limits); lane++)
		fill_lane(uplink, lane);
}

static int on_reply(sd_bus_message *reply, void *userdata, sd_bus_error *ignored) {
	Exchange *exchange = userdata;
	const Question question = *exchange->question;
	const sd_bus_error *error = sd_bus_message_get_error(reply);
	AUTO_JSON json_t *values = NULL;
	Uplink *uplink = exchange->site->uplink;
	usec_t *rested_at = &uplink->lanes[question.lane].rested_at;
	usec_t spent_before = clock_thread_time();

	int r = error ? 0 : message_to_json(reply, &values);
	*rested_at = MAX(*rested_at, clock_now()) + REST_PER_CALL +
		     REST_FACTOR * (clock_thread_time() - spent_before);
	question_free(exchange);
	fill_lane(uplink, question.lane);

	if (error)
		(question.failed ?: respond_with_bus_error)(exchange, error);
	else if (r < 0)
		fail_with_errno(exchange, r);
	else
		question.answered(exchange, values);
	return 1;
}

sd_bus_message *uplink_message(Exchange *exchange, Object object, const char *member) {
	static const struct {
		const char *path;
		const char *interface;
	} objects[] = {
		[OF_MANAGER] = { MANAGER_PATH, MANAGER_INTERFACE },
		[OF_SERVICE] = { SERVICES_PATH, SERVICE_INTERFACE },
		[OF_WATCH] = { WATCHES_PATH, WATCH_INTERFACE },
		[OF_WEB] = { MANAGER_PATH, WEB_INTERFACE },
	};
	AUTO(sd_bus_message_unref) sd_bus_message *message = NULL;
	AUTO_FREE char *named = NULL;
	int r = 0;

	if (object == OF_SERVICE || object == OF_WATCH)
		r = sd_bus_path_encode(objects[object].path, exchange->name, &named);
	if (r >= 0)
		r = sd_bus_message_new_method_call(exchange->site->uplink->bus, &message, NULL,
						   named ?: objects[object].path, objects[object].interface,
						   member);
	if (r >= 0 && exchange->ticket)
		r = sd_bus_message_set_sender(message, exchange->ticket);
	/* sd-bus refuses to append to NULL, and uplink_ask() to send it. */
	return r < 0 ? NULL : MOVE(message);
}

void uplink_ask(Exchange *exchange, Lane lane, sd_bus_message *message, AnswerFn answered, FailureFn failed) {
	Uplink *uplink = exchange->site->uplink;

	if (!message) {
		fail_with_errno(exchange, -ENOTCONN);
		return;
	}
	/* It could wait for hours, and would then act for a visitor who has long given up. */
	if (lane == LANE_OPERATION && uplink->lanes[lane].n_in_flight >= lane_limits[lane].width) {
		sd_bus_message_unref(message);
		respond_error(exchange, MHD_HTTP_SERVICE_UNAVAILABLE,
			      "Too many operations are running; nothing was done");
		return;
	}
	exchange->question = NEW(Question);
	*exchange->question = (Question){ lane, message, NULL, answered, failed };
	list_append(&uplink->lanes[lane].waiting, &exchange->link);
	fill_lane(uplink, lane);
}

void uplink_forget(Exchange *exchange) {
	if (!exchange->question)
		return;
	Lane lane = exchange->question->lane;
	question_free(exchange);
	fill_lane(exchange->site->uplink, lane);
}

static int on_changed(sd_bus_message *signal, void *userdata, sd_bus_error *error) {
	Uplink *uplink = userdata;

	uplink->changed(uplink->site);
	return 0;
}

int uplink_open(Site *site, int fd, LoopFn changed) {
	Uplink *uplink = site->uplink = NEW(Uplink);

	*uplink = (Uplink){ .site = site, .changed = changed, .rest_end = timer_new(on_rest_end, uplink) };
	int r = sd_bus_new(&uplink->bus);
	if (r >= 0)
		r = sd_bus_set_fd(uplink->bus, fd, fd);
	if (r >= 0)
		r = sd_bus_set_anonymous(uplink->bus, true);
	if (r >= 0)
		r = sd_bus_set_exit_on_disconnect(uplink->bus, true);
	if (r >= 0)
		r = sd_bus_start(uplink->bus);
	if (r >= 0)
		r = sd_bus_match_signal(uplink->bus, NULL, NULL, MANAGER_PATH, WEB_INTERFACE, "Changed",
					on_changed, uplink);
	if (r >= 0)
		r = sd_bus_attach_event(uplink->bus, NULL, PRIORITY_NORMAL);
	return r;
}

void uplink_report(Uplink *uplink, const char *problem) {
	AUTO(sd_bus_message_unref) sd_bus_message *message = NULL;
	AUTO_FREE char *text = text_sanitize(problem, TEXT_LINE, sizeof(Error));

	if (sd_bus_message_new_method_call(uplink->bus, &message, NULL, MANAGER_PATH, WEB_INTERFACE,
					   "Report") >= 0 &&
	    sd_bus_message_append(message, "s", text) >= 0)
		sd_bus_call(uplink->bus, message, REPORT_PATIENCE, NULL, NULL);
}
