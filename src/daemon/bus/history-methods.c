/* The methods that read history. Anyone may call them. */

#include "base/text.h"
#include "daemon/bus/call.h"
#include "daemon/bus/options.h"
#include "daemon/history.h"
#include "daemon/own-usage.h"
#include "daemon/sampling.h"
#include "daemon/watch/sampling.h"

#define SINCE_DEFAULT DAY
#define SINCE_MAX (3660 * DAY)
#define INCIDENTS_MAX 1000

typedef struct Request {
	const char *check;
	const char *metric;
	uint64_t since;
	uint64_t from;
	uint64_t to;
} Request;

typedef struct Metric {
	const char *name;
	bool of_check;
	SeriesKind series;
	const char *unit; /* NULL for the check's own */
} Metric;

static const Metric metrics[] = {
	{ "latency", false, SERIES_SERVICE, "ms" },        { "cpu", false, SERIES_CPU, "%" },
	{ "memory", false, SERIES_MEMORY, "bytes" },       { "io_read", false, SERIES_IO_READ, "bytes/s" },
	{ "io_write", false, SERIES_IO_WRITE, "bytes/s" }, { "fds", false, SERIES_FDS, "descriptors" },
	{ "latency", true, SERIES_CHECK, "ms" },           { "value", true, SERIES_VALUE },
};

static const char *key_of(const Call *call) {
	return call->watch ? call->watch->record.name : call->service->record.name;
}

static const Check *find_check(const Service *service, const char *name) {
	if (!service || !service->spec)
		return NULL;
	FOR_EACH (entry, service->spec->checks)
		if (entry->section == SECTION_CHECKS && streq(entry->check.name, name))
			return &entry->check;
	return NULL;
}

/* Returns whether the call goes on; if not, it has been answered. */
static bool read_request(Call *call, const Option *options, Request *request) {
	AUTO(sd_bus_error_free) sd_bus_error error = SD_BUS_ERROR_NULL;

	*request = (Request){ .since = SINCE_DEFAULT };
	if (options && options_read(call->message, options, request, &error) < 0)
		call_fail(call, SD_BUS_ERROR_INVALID_ARGS, "%s", error.message ?: "Invalid options");
	else if (request->check && !find_check(call->service, request->check))
		call_fail(call, SD_BUS_ERROR_INVALID_ARGS, "The %s %s has no check called '%s'",
			  call->watch ? "watch" : "service", call->watch ? call->watch->name : key_of(call),
			  request->check);
	else if (request->since == 0 || request->since > SINCE_MAX)
		call_fail(call, SD_BUS_ERROR_INVALID_ARGS,
			  "A series goes back more than 0 and at most 3660 days");
	else if (!call->server->manager->history)
		call_fail(call, SD_BUS_ERROR_FAILED,
			  "The state database is out of use, so there is no history");
	else
		return true;
	return false;
}

static bool was_answered(Call *call, const char *failure) {
	if (failure)
		call_fail(call, SD_BUS_ERROR_FAILED, "The state database cannot be read: %s", failure);
	return !failure;
}

static void put_sla(Writer *writer, const Sla *sla) {
	put_number(writer, "up", 't', sla->up);
	put_number(writer, "total", 't', sla->total);
	put_number(writer, "down_buckets", 't', sla->down_buckets);
	if (sla->total > 0)
		put_real(writer, "ratio", (double)sla->up / (double)sla->total);
	put_real(writer, "coverage", sla->coverage);
}

static void open_subject(Writer *writer, const char *service, const char *check) {
	const char *watch = after_prefix(service, WATCH_KEY_PREFIX);

	write_open(writer, 'a', "{sv}");
	if (!streq(service, OWN_USAGE_KEY))
		put_text(writer, "service", watch ?: service);
	if (check && !watch) {
		/* A band's series has the datum's name after the check's. */
		AUTO_FREE char *name = xstrndup(check, strcspn(check, ":"));
		put_text(writer, "check", name);
	}
}

static void on_windows(const char *failure, const HistoryQuery *answer, void *userdata) {
	Call *call = userdata;

	if (!was_answered(call, failure))
		return;
	Writer reply = call_writer(call);
	if (!call->service && !call->watch)
		write_open(&reply, 'a', "a{sv}");
	FOR_EACH (sla, answer->sla) {
		open_subject(&reply, sla->service, answer->series.check);
		put_dictionary_open(&reply, "windows");
		for (size_t i = 0; i < N_SLA_WINDOWS; i++) {
			put_dictionary_open(&reply, sla_windows[i].name);
			put_sla(&reply, &sla->windows[i]);
			put_nested_close(&reply);
		}
		put_nested_close(&reply);
		write_close(&reply);
	}
	if (!call->service && !call->watch)
		write_close(&reply);
	call_reply(call, &reply);
}

static void list_sla(Call *call) {
	Request request;

	if (read_request(call, NULL, &request))
		call->work =
			history_ask_windows(call->server->manager->history, NULL, NULL, on_windows, call);
}

static void get_sla(Call *call) {
	static const Option options[] = { { "check", 's', offsetof(Request, check) }, {} };
	Request request;

	if (read_request(call, options, &request))
		call->work = history_ask_windows(call->server->manager->history, key_of(call), request.check,
						 on_windows, call);
}

static Writer begin_series(Call *call, const HistoryQuery *answer) {
	Writer reply = call_writer(call);

	open_subject(&reply, answer->series.service, answer->series.check);
	put_number(&reply, "since", 't', answer->from);
	put_number(&reply, "step_usec", 't', answer->step);
	return reply;
}

static void on_sla_series(const char *failure, const HistoryQuery *answer, void *userdata) {
	Call *call = userdata;

	if (!was_answered(call, failure))
		return;
	Writer reply = begin_series(call, answer);
	put_real(&reply, "coverage", answer->whole.sla.coverage);
	put_list_open(&reply, "series");
	FOR_EACH (point, answer->points) {
		if (point->tally.total == 0 && point->tally.observed == 0)
			continue;
		write_open(&reply, 'a', "{sv}");
		put_number(&reply, "start", 't', point->start);
		put_sla(&reply, &point->sla);
		write_close(&reply);
	}
	put_nested_close(&reply);
	write_close(&reply);
	call_reply(call, &reply);
}

static void get_sla_series(Call *call) {
	static const Option options[] = {
		{ "check", 's', offsetof(Request, check) },
		{ "metric", 's', offsetof(Request, metric) },
		{ "since_usec", 't', offsetof(Request, since) },
		{},
	};
	Request request;

	if (!read_request(call, options, &request))
		return;

	const Check *check =
		call->watch ? &call->watch->spec->check : find_check(call->service, request.check);
	const Band *band = check && request.metric ? bands_find(&check->bands, request.metric) : NULL;
	if (request.metric && (!band || band->is_off)) {
		call_fail(call, SD_BUS_ERROR_INVALID_ARGS, "There is no band called '%s'", request.metric);
		return;
	}
	AUTO_FREE char *part = band ? sampling_band_series(check, band->field) : xstrdup(request.check);
	const SeriesName series = { part ? SERIES_CHECK : SERIES_SERVICE, key_of(call), part };
	call->work = history_ask_points(call->server->manager->history, &series, (usec_t)request.since,
					on_sla_series, call);
}

static void put_measurements(Writer *writer, const char *count_key, const Tally *tally) {
	put_number(writer, count_key, 't', tally->n);
	if (tally->n == 0)
		return;
	put_real(writer, "avg", tally->sum / (double)tally->n);
	put_real(writer, "min", tally->min);
	put_real(writer, "max", tally->max);
}

static const char *unit_of_datum(const Watch *watch, const char *name) {
	const char *configured = watch->spec && streq(name, "value") ? watch->spec->check.unit : NULL;

	return configured ?: datum_unit(&watch->finding.result, name);
}

static void on_metric_series(const char *failure, const HistoryQuery *answer, void *userdata) {
	Call *call = userdata;
	const Metric *metric = metrics;

	if (!was_answered(call, failure))
		return;
	while (metric->series != answer->series.kind)
		metric++;
	const Check *check = find_check(call->service, answer->series.check);
	Writer reply = begin_series(call, answer);
	bool is_datum = call->watch && answer->series.check;
	put_text(&reply, "metric", is_datum ? answer->series.check : metric->name);
	put_text(&reply, "unit", is_datum ? unit_of_datum(call->watch, answer->series.check) : metric->unit ?: check ? check->unit : NULL);
	put_dictionary_open(&reply, "summary");
	put_measurements(&reply, "count", &answer->whole.tally);
	put_nested_close(&reply);
	put_list_open(&reply, "points");
	FOR_EACH (point, answer->points) {
		if (point->tally.n == 0)
			continue;
		write_open(&reply, 'a', "{sv}");
		put_number(&reply, "start", 't', point->start);
		put_measurements(&reply, "n", &point->tally);
		write_close(&reply);
	}
	put_nested_close(&reply);
	write_close(&reply);
	call_reply(call, &reply);
}

/* If there is none, the call has been answered. */
static const Metric *find_metric(Call *call, const Request *request) {
	AUTO(strings_clear) Strings known = {};

	for (const Metric *metric = metrics; metric < metrics + COUNT(metrics); metric++) {
		if (metric->of_check != (request->check != NULL))
			continue;
		strings_add(&known, metric->name);
		if (!streq(metric->name, request->metric ?: "latency"))
			continue;
		if (metric->unit || find_check(call->service, request->check)->unit)
			return metric;
		call_fail(call, SD_BUS_ERROR_INVALID_ARGS,
			  "The check %s has no 'unit', so its value is not recorded", request->check);
		return NULL;
	}
	AUTO_FREE char *names = strings_join(&known, ", ");
	call_fail(call, SD_BUS_ERROR_INVALID_ARGS, "Unknown metric '%s'; a %s has %s", request->metric,
		  request->check ? "check" : "service", names);
	return NULL;
}

/* For a watch and for sermod itself, which have no checks to choose from. */
static const Option checkless_metric_options[] = {
	{ "metric", 's', offsetof(Request, metric) },
	{ "since_usec", 't', offsetof(Request, since) },
	{},
};

static void get_watch_metric_series(Call *call) {
	Request request;

	if (!read_request(call, checkless_metric_options, &request))
		return;
	const char *datum = streq(request.metric ?: "latency", "latency") ? NULL : request.metric;
	const SeriesName series = { datum ? SERIES_VALUE : SERIES_SERVICE, key_of(call), datum };
	if (datum && !watch_records_line(call->watch->spec, datum))
		call_fail(call, SD_BUS_ERROR_INVALID_ARGS,
			  "Unknown metric '%s'; a watch has latency, value, and what its check compares",
			  datum);
	else
		call->work = history_ask_points(call->server->manager->history, &series,
						(usec_t)request.since, on_metric_series, call);
}

static void get_metric_series(Call *call) {
	static const Option options[] = {
		{ "check", 's', offsetof(Request, check) },
		{ "metric", 's', offsetof(Request, metric) },
		{ "since_usec", 't', offsetof(Request, since) },
		{},
	};
	Request request;

	const Metric *metric = read_request(call, options, &request) ? find_metric(call, &request) : NULL;
	if (!metric)
		return;
	const SeriesName series = { metric->series, key_of(call), request.check };
	call->work = history_ask_points(call->server->manager->history, &series, (usec_t)request.since,
					on_metric_series, call);
}

static void get_own_metric_series(Call *call) {
	Request request;

	if (!read_request(call, checkless_metric_options, &request))
		return;
	for (const Metric *metric = metrics; metric < metrics + COUNT(metrics); metric++) {
		if (metric->of_check || metric->series == SERIES_SERVICE ||
		    !streq(metric->name, request.metric ?: "cpu"))
			continue;
		call->work = history_ask_points(call->server->manager->history,
						&(SeriesName){ metric->series, OWN_USAGE_KEY },
						(usec_t)request.since, on_metric_series, call);
		return;
	}
	call_fail(call, SD_BUS_ERROR_INVALID_ARGS,
		  "Unknown metric '%s'; sermod has cpu, memory, io_read, io_write, fds", request.metric);
}

static void put_incidents(Writer *writer, const Spans *incidents) {
	put_list_open(writer, "incidents");
	for (size_t i = 0; i < MIN(incidents->count, INCIDENTS_MAX); i++) {
		const Span *incident = &incidents->items[i];
		write_open(writer, 'a', "{sv}");
		put_number(writer, "start", 't', incident->start);
		put_number(writer, "end", 't', incident->end);
		put_number(writer, "duration_usec", 't', incident->end - incident->start);
		put_text_if_any(writer, "check", incident->check);
		put_text_if_any(writer, "message", incident->message);
		put_flag(writer, "ongoing", incident->ongoing);
		write_close(writer);
	}
	put_nested_close(writer);
	if (incidents->count > INCIDENTS_MAX)
		put_number(writer, "incidents_omitted", 't', (int64_t)incidents->count - INCIDENTS_MAX);
}

static void on_report(const char *failure, const HistoryQuery *answer, void *userdata) {
	Call *call = userdata;

	if (!was_answered(call, failure))
		return;
	Writer reply = call_writer(call);
	open_subject(&reply, answer->series.service, NULL);
	put_number(&reply, "from", 't', answer->from);
	put_number(&reply, "to", 't', answer->to);
	put_sla(&reply, &answer->whole.sla);
	put_incidents(&reply, &answer->incidents);
	put_dictionary_open(&reply, "unobserved");
	put_number(&reply, "maintenance_usec", 't', answer->unobserved.maintenance);
	put_number(&reply, "paused_usec", 't', answer->unobserved.paused);
	put_number(&reply, "down_usec", 't', answer->unobserved.down);
	put_number(&reply, "other_usec", 't', answer->unobserved.other);
	put_nested_close(&reply);
	write_close(&reply);
	call_reply(call, &reply);
}

static void get_sla_report(Call *call) {
	static const Option options[] = {
		{ "from", 't', offsetof(Request, from) },
		{ "to", 't', offsetof(Request, to) },
		{},
	};
	Request request;

	if (!read_request(call, options, &request))
		return;
	if (request.from >= request.to)
		call_fail(call, SD_BUS_ERROR_INVALID_ARGS, "A report needs 'from', and a later 'to'");
	else if (request.from > (uint64_t)clock_wall())
		call_fail(call, SD_BUS_ERROR_INVALID_ARGS, "That span has not begun yet");
	else
		call->work =
			history_ask_report(call->server->manager->history, key_of(call), (usec_t)request.from,
					   (usec_t)MIN(request.to, INT64_MAX), on_report, call);
}

int method_list_sla(sd_bus_message *message, void *server, sd_bus_error *error) {
	return call_begin(server, message, NULL, (Access){}, list_sla, error);
}

int method_get_sla(sd_bus_message *message, void *service, sd_bus_error *error) {
	return service_call_begin(message, service, (Access){}, get_sla, error);
}

int method_get_sla_series(sd_bus_message *message, void *service, sd_bus_error *error) {
	return service_call_begin(message, service, (Access){}, get_sla_series, error);
}

int method_get_metric_series(sd_bus_message *message, void *service, sd_bus_error *error) {
	return service_call_begin(message, service, (Access){}, get_metric_series, error);
}

int method_get_own_metric_series(sd_bus_message *message, void *server, sd_bus_error *error) {
	return call_begin(server, message, NULL, (Access){}, get_own_metric_series, error);
}

int method_get_sla_report(sd_bus_message *message, void *service, sd_bus_error *error) {
	return service_call_begin(message, service, (Access){}, get_sla_report, error);
}

int method_get_watch_history(sd_bus_message *message, void *watch, sd_bus_error *error) {
	static const char *const names[] = { "GetSla", "GetSlaSeries", "GetMetricSeries", "GetSlaReport",
					     NULL };
	static const CallFn handlers[] = { get_sla, get_sla_series, get_watch_metric_series, get_sla_report };

	return watch_call_begin(message, watch, (Access){},
				handlers[table_index(names, sd_bus_message_get_member(message))], error);
}
