#include "web/query.h"

#include "base/quantity.h"
#include "base/text.h"

#define DURATION_MAX (3660 * DAY)

static bool parse_flag(const char *text, int64_t *ret) {
	static const char *const words[] = { "0", "1", "false", "true", NULL };
	int position = *text ? table_index(words, text) : true;

	*ret = position % 2;
	return position >= 0;
}

static bool parse_span(const char *text, usec_t *ret) {
	return parse_duration(text, ret, NULL) >= 0 && *ret > 0 && *ret <= DURATION_MAX;
}

static bool parse_moment(const char *text, usec_t *ret) {
	usec_t ago;

	if (!parse_span(text, &ago))
		return parse_timestamp(text, ret) >= 0 && *ret > 0 && *ret <= clock_wall();
	*ret = clock_wall() - ago;
	return true;
}

/* Returns what was expected, if it is not that. */
static const char *parse(const char *text, ParameterKind kind, int64_t *ret) {
	switch (kind) {
	case PARAMETER_FLAG:
	case PARAMETER_NEGATION:
		return parse_flag(text, ret) ? NULL : "1 or 0";
	case PARAMETER_NUMBER:
		return parse_int(text, ret) >= 0 && *ret > 0 ? NULL : "a positive number";
	case PARAMETER_DURATION:
		return parse_span(text, ret) ? NULL : "a duration such as 24h, of at most 10 years";
	case PARAMETER_MOMENT:
		return parse_moment(text, ret)
			       ? NULL
			       : "a duration such as 24h, or a past time such as 2026-01-31T12:00:00Z";
	case PARAMETER_TEXT:
		break;
	}
	return text_is_clean(text) ? NULL : "UTF-8 without control characters";
}

bool query_read(Exchange *exchange, const char *name, ParameterKind kind, int64_t *value) {
	const char *text = exchange_query(exchange, name);
	const char *expected = text ? parse(text, kind, value) : NULL;

	if (expected)
		respond_error(exchange, MHD_HTTP_BAD_REQUEST, "%s: expected %s", name, expected);
	return !expected;
}

bool query_append_options(Exchange *exchange, const Parameter *parameters, sd_bus_message *message) {
	for (const Parameter *parameter = parameters; parameter->name; parameter++) {
		const char *text = exchange_query(exchange, parameter->name);
		ParameterKind kind = parameter->kind;
		int64_t value = 0;

		if (!text || (kind == PARAMETER_TEXT && !*text))
			continue;
		if (!query_read(exchange, parameter->name, kind, &value))
			return false;
		if (kind == PARAMETER_TEXT)
			sd_bus_message_append(message, "{sv}", parameter->option, "s", text);
		else if (kind == PARAMETER_FLAG || kind == PARAMETER_NEGATION)
			sd_bus_message_append(message, "{sv}", parameter->option, "b",
					      kind == PARAMETER_FLAG ? value != 0 : value == 0);
		else
			sd_bus_message_append(message, "{sv}", parameter->option, "t", (uint64_t)value);
	}
	return true;
}

typedef struct Search {
	const Parameter *parameters;
	const char *unknown;
} Search;

static enum MHD_Result note_unknown(void *userdata, enum MHD_ValueKind kind, const char *name,
				    const char *value) {
	Search *search = userdata;

	for (const Parameter *parameter = search->parameters; parameter && parameter->name; parameter++)
		if (streq(parameter->name, name))
			return MHD_YES;
	search->unknown = name;
	return MHD_NO;
}

bool query_is_known(Exchange *exchange, const Parameter *parameters) {
	Search search = { parameters };

	MHD_get_connection_values(exchange->connection, MHD_GET_ARGUMENT_KIND, note_unknown, &search);
	if (search.unknown)
		respond_error(exchange, MHD_HTTP_BAD_REQUEST,
			      "This route has no parameter '%s'; nothing was done", search.unknown);
	return !search.unknown;
}
