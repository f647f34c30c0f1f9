/* `control: {type: docker}`, through the Engine API. Podman's compatible service differs in two points. */

#include <ctype.h>
#include <inttypes.h>
#include <signal.h>
#include <time.h>

#include "base/bus-json.h"
#include "base/quantity.h"
#include "base/text.h"
#include "check/action/control.h"
#include "check/protocol/docker.h"

#define HTTP_NO_CONTENT 204
#define HTTP_NOT_MODIFIED 304
#define ID_LENGTH 64
#define EXIT_BY_SIGNAL 128
/* The engine answers a stop only when it is over, and goes on if we hang up. */
#define STOP_ANSWER_PATIENCE (2 * SECOND)
/* A signal that has been ignored for this long is no longer a stop under way. */
#define SLOWEST_STOP (10 * MINUTE)
#define SHORT_ID_LENGTH 12

typedef struct ContainerConfig {
	ProbeConfig probe;
	const char *container;
} ContainerConfig;

const Field container_fields[] = {
	{ FIELD(ContainerConfig, container, string), .required = true, .doc = "Its name or ID." },
	{ FIELD_NAMED("socket", ProbeConfig, endpoint.socket, socket_path),
	  .doc = "The engine's socket; by default /run/docker.sock." },
	{ FIELD_NAMED("host", ProbeConfig, endpoint.host, host), .doc = "Or the engine's host." },
	{ FIELD_NAMED("port", ProbeConfig, endpoint.port, port), .fallback = "2375",
	  .doc = "Its port there." },
	PROBE_TLS_FIELDS,
	{},
};

static void validate(Parser *parser, const Node *node, void *settings) {
	docker_judge_name(parser, node, ((const ContainerConfig *)settings)->container);
}

static bool is_podman(const Page *page) {
	return response_header(&page->response, "Libpod-Api-Version");
}

static bool conclude_refusal(Page *page) {
	const char *message = page_text(page, "message");

	if (!message)
		return page_is_ok(page) && page_reject(page);
	check_conclude(page->result, CHECK_NOT_OK, "the engine says: %s", message);
	return false;
}

/* With its fraction, since a restart can take less than a second. 0 for the year 1, which means never. */
static usec_t time_at(const Page *page, const char *member) {
	const char *text = page_text(page, member) ?: "";
	const char *fraction = strchr(text, '.');
	usec_t wall = 0;

	if (parse_timestamp(text, &wall) < 0 || wall <= 0)
		return 0;
	for (usec_t place = SECOND / 10; fraction && place > 0 && isdigit((unsigned char)*++fraction);
	     place /= 10)
		wall += (*fraction - '0') * place;
	return wall;
}

static UnitStatus status_of(const char *word, json_int_t exit_code) {
	static const char *const never_started[] = { "created", "configured", "initialized", NULL };

	if (streq(word, "running"))
		return UNIT_ACTIVE;
	if (streq(word, "paused"))
		return UNIT_PAUSED;
	if (streq(word, "dead"))
		return UNIT_FAILED;
	if (streq(word, "exited") || streq(word, "stopped"))
		return exit_code == 0 || exit_code == EXIT_BY_SIGNAL + SIGTERM ? UNIT_INACTIVE : UNIT_FAILED;
	return table_index(never_started, word) >= 0 ? UNIT_INACTIVE : UNIT_UNKNOWN;
}

/* Podman often logs no event for a stop, so whatever one could have caused has to pass for one. */
static bool may_be_podmans_stop(const Page *page, json_int_t exit_code) {
	return is_podman(page) && !json_is_true(json_at(page->json, "State.OOMKilled")) &&
	       (exit_code == 0 || exit_code == EXIT_BY_SIGNAL + SIGTERM ||
		exit_code == EXIT_BY_SIGNAL + SIGKILL);
}

/* For a name that it lacks, the engine offers any container whose ID begins like that: "db", say. */
static bool is_another_container(const Page *page, const char *name) {
	const char *own_name = page_text(page, "Name");

	if (!own_name || streq(own_name + (*own_name == '/'), name))
		return false;
	return strlen(name) < SHORT_ID_LENGTH || !after_prefix(page_text(page, "Id") ?: "", name);
}

/* How far the engine's clock is ahead of ours. Its Date header has only seconds, so a little counts as none.
 */
static usec_t clock_lead(const Page *page) {
	struct tm parts = {};

	if (!strptime(response_header(&page->response, "Date") ?: "", "%a, %d %b %Y %H:%M:%S", &parts))
		return 0;
	usec_t lead = timegm(&parts) * SECOND + SECOND / 2 - clock_wall();
	return page->endpoint->socket || llabs(lead) < SECOND ? 0 : lead;
}

static bool inspect(Page *page, const char *name, Sight *sight) {
	AUTO_FREE char *path = xformat("/containers/%s/json", name);

	if (!page_fetch(page, &(Query){ .path = path }))
		return false;
	if ((page->response.status == HTTP_NOT_FOUND && page_text(page, "message")) ||
	    is_another_container(page, name)) {
		*sight = (Sight){ .status = UNIT_INACTIVE, .word = "no such container" };
		return true;
	}
	if (page->response.status != HTTP_OK)
		return conclude_refusal(page);

	const char *id = page_text(page, "Id") ?: "";
	const char *word = page_text(page, "State.Status");
	json_int_t exit_code = json_integer_value(json_at(page->json, "State.ExitCode"));
	if (!word || strspn(id, "0123456789abcdef") != ID_LENGTH || id[ID_LENGTH])
		return page_reject(page);

	*sight = (Sight){
		.exists = true,
		.status = status_of(word, exit_code),
		.pid = (pid_t)json_integer_value(json_at(page->json, "State.Pid")),
		.is_transient = json_is_true(json_at(page->json, "HostConfig.AutoRemove")),
		.is_being_stopped = streq(word, "stopping"),
		.was_forced = exit_code == EXIT_BY_SIGNAL + SIGKILL,
		.started_at = time_at(page, "State.StartedAt"),
		.ended_at = time_at(page, "State.FinishedAt"),
	};
	bool has_ended = sight->status == UNIT_INACTIVE || sight->status == UNIT_FAILED;
	AUTO_FREE char *run = xformat("%.16s%016" PRIx64, id, (uint64_t)sight->started_at);
	AUTO_FREE char *ending = json_is_true(json_at(page->json, "State.OOMKilled"))
					 ? xstrdup("out of memory")
					 : xformat("exit status %lld", exit_code);
	sight->was_stopped = has_ended && sight->started_at > 0 && may_be_podmans_stop(page, exit_code);
	text_copy(sight->word, sizeof sight->word, word);
	text_copy(sight->mark, sizeof sight->mark, id);
	text_copy(sight->run, sizeof sight->run, run);
	text_copy(sight->result, sizeof sight->result, ending);
	return true;
}

/* A signal is also how a container is told to reload, or to reopen its logs. Podman does not say which it
 * was. */
static bool asks_for_stop(const json_t *event) {
	static const char *const harmless[] = { "1", "10", "12", NULL }; /* HUP, USR1 and USR2 */
	const char *action = json_string_value(json_at(event, "Action"));
	const char *signal = json_string_value(json_at(event, "Actor.Attributes.signal"));

	return streq(action, "stop") ||
	       (streq(action, "kill") && signal && table_index(harmless, signal) < 0);
}

/* Notes the latest request for a stop that the engine remembers. `now` is by the engine's clock. */
static bool find_stop(Page *page, Sight *sight, usec_t now) {
	usec_t since =
		MAX(sight->started_at, (sight->status == UNIT_ACTIVE ? now : sight->ended_at) - SLOWEST_STOP);
	AUTO_FREE char *filters =
		xformat("{\"container\":[\"%s\"],\"event\":[\"kill\",\"stop\"]}", sight->mark);
	AUTO_FREE char *escaped = url_escape(filters);
	AUTO_FREE char *path = xformat("/events?since=%" PRIi64 "&until=%" PRIi64 ".%06" PRIi64 "&filters=%s",
				       MIN(since, now) / SECOND, now / SECOND, now % SECOND, escaped);

	if (!page_get(page, path))
		return false;
	AUTO_FREE char *lines = xstrdup(buffer_text(&page->response.body));
	char *rest = lines;
	for (const char *line; (line = strsep(&rest, "\n"));) {
		AUTO_JSON json_t *event = json_loads(line, 0, NULL);
		usec_t time = json_integer_value(json_at(event, "timeNano")) / 1000;

		if (time >= since && asks_for_stop(event))
			sight->stop_asked_at = MAX(sight->stop_asked_at, time);
	}
	return true;
}

static void look(Page *page, Sight *sight, bool closely) {
	bool has_ended =
		(sight->status == UNIT_INACTIVE || sight->status == UNIT_FAILED) && sight->started_at > 0;
	bool is_docker = !is_podman(page);
	usec_t lead = clock_lead(page);
	usec_t *times[] = { &sight->started_at, &sight->ended_at, &sight->stop_asked_at };
	bool needs_events =
		has_ended ? !sight->was_stopped : closely && is_docker && sight->status == UNIT_ACTIVE;

	/* Podman can be set up to keep no events at all. */
	if (needs_events && !find_stop(page, sight, clock_wall() + lead + (lead ? SECOND : 0)) && is_docker)
		return;
	sight->was_stopped |= has_ended && sight->stop_asked_at > 0;
	sight->is_being_stopped |= !has_ended && sight->stop_asked_at > 0;
	for (size_t i = 0; i < COUNT(times); i++)
		*times[i] -= *times[i] > 0 ? lead : 0;
	sight_report(sight, page->result);
	check_conclude(page->result, CHECK_OK, "it is %s", sight->word);
}

/* Returns whether the engine answered. */
static bool post(Page *page, const Sight *sight, const char *request) {
	AUTO_FREE char *path = xformat("/containers/%s/%s", sight->mark, request);

	if (!page_fetch(page, &(Query){ .method = "POST", .path = path, .body = &(Buffer){} }))
		return false;
	if (page->response.status == HTTP_NO_CONTENT || page->response.status == HTTP_NOT_MODIFIED)
		check_conclude(page->result, CHECK_OK, "the engine has done it");
	else
		conclude_refusal(page);
	return true;
}

static void ask_to_stop(Page *page, const Sight *sight) {
	const char *signal = page_text(page, "Config.StopSignal") ?: "";
	const CheckContext *context = page->context;
	CheckContext brief = *context;

	if (streq(signal, "9") || strcasestr(signal, "KILL")) {
		check_conclude(page->result, CHECK_NOT_OK,
			       "its stop signal is SIGKILL, so any stop would be a kill");
		return;
	}
	brief.deadline = MIN(context->deadline, clock_now() + STOP_ANSWER_PATIENCE);
	page->context = &brief;
	/* Podman 4 takes no -1 for "never kill", and Docker 23 kills when we hang up on any other number. */
	bool has_answered = post(page, sight, is_podman(page) ? "stop?t=2000000000" : "stop?t=-1");
	page->context = context;
	if (!has_answered && clock_now() >= brief.deadline - STOP_ANSWER_PATIENCE / 10)
		check_conclude(page->result, CHECK_OK, "the engine is at it");
}

static void list(Page *page) {
	if (!page_get(page, "/containers/json?all=1"))
		return;
	for (size_t i = 0; i < json_array_size(page->json); i++) {
		const json_t *names = json_object_get(json_array_get(page->json, i), "Names");

		/* The others, with a second slash, are what linked containers call it. */
		for (size_t j = 0; j < json_array_size(names); j++) {
			const char *name =
				after_prefix(json_string_value(json_array_get(names, j)) ?: "", "/");
			if (name && !strchr(name, '/'))
				buffer_append(&page->result->memory, name, strlen(name) + 1);
		}
	}
	if (json_is_array(page->json))
		page_succeed(page);
	else
		page_reject(page);
}

static void attempt(const void *settings, const Endpoint *endpoint, const CheckContext *context,
		    CheckResult *result) {
	static const char *const requests[] = {
		[CONTROL_START] = "start", [CONTROL_KILL] = "kill", [CONTROL_RESUME] = "unpause"
	};
	AUTO(page_end) Page page = page_begin("Docker", endpoint, context, result);
	const ContainerConfig *config = settings;
	ControlVerb verb = control_verb(context);
	Sight sight = {};

	if (verb == CONTROL_LIST) {
		list(&page);
		return;
	}
	if (!inspect(&page, config->container, &sight))
		return;
	if (verb == CONTROL_LOOK || verb == CONTROL_LOOK_CLOSELY)
		look(&page, &sight, verb == CONTROL_LOOK_CLOSELY);
	else if (!control_has_work(context, &sight, result))
		return;
	else if (verb == CONTROL_STOP)
		ask_to_stop(&page, &sight);
	else
		post(&page, &sight, requests[verb]);
}

const CheckType check_container_control = {
	.name = "docker",
	.doc = "Reads and controls a container.",
	.place = PLACE_ACTION,
	.fields = container_fields,
	.validate = validate,
	PROBE_TYPE(ContainerConfig, .socket = "/run/docker.sock", .attempt = attempt),
};
