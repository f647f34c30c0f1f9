/* The field type of `maintenance`. */

#include "base/io.h"
#include "base/text.h"
#include "model/build.h"

#define WINDOWS_MAX 100

static const char *const day_names[] = { "mon", "tue", "wed", "thu", "fri", "sat", "sun", NULL };

DECLARE_FIELD_TYPE(days, unsigned);
DECLARE_FIELD_TYPE(time_of_day, int64_t);
DECLARE_FIELD_TYPE(timezone, const char *);

static void parse_days(Parser *parser, const Node *node, const Field *field, void *target) {
	Strings names = {};

	field_type_strings.parse(parser, node, &(Field){ .min = 1 }, &names);
	*(unsigned *)target = 0;
	FOR_EACH (name, names) {
		int day = table_index(day_names, *name);
		if (day < 0)
			parser_error(parser, node, "expected mon, tue, wed, thu, fri, sat or sun; found '%s'",
				     *name);
		else
			*(unsigned *)target |= 1U << day;
	}
}

static void parse_time_of_day(Parser *parser, const Node *node, const Field *field, void *target) {
	AUTO_FREE char *text = xstrdup(node->text ?: "");
	char *minute_text = text;
	const char *hour_text = strsep(&minute_text, ":");
	int64_t hour = -1;
	int64_t minute = -1;

	parse_int(hour_text, &hour);
	if (minute_text && strlen(minute_text) == 2)
		parse_int(minute_text, &minute);
	if (hour < 0 || hour > 23 || minute < 0 || minute > 59)
		parser_error(parser, node, "expected a time from 00:00 to 23:59");
	else
		*(int64_t *)target = hour * 60 + minute;
}

/* The C library would take an unknown zone for UTC, without a word. */
static void parse_timezone(Parser *parser, const Node *node, const Field *field, void *target) {
	AUTO(buffer_clear) Buffer start = {};

	field_type_string.parse(parser, node, field, target);
	if (!*(const char **)target)
		return;

	AUTO_FREE char *path = xformat("/usr/share/zoneinfo/%s", node->text);
	if (node->text[0] != '/' && !strstr(node->text, ".."))
		read_file(path, 4, &start);
	if (!streq(start.data, "TZif"))
		parser_error(parser, node,
			     "unknown time zone '%s'; expected a name such as Europe/Berlin, from the "
			     "package tzdata",
			     node_shown(node));
}

const FieldType field_type_days = { "days of the week", parse_days };
const FieldType field_type_time_of_day = { "HH:MM", parse_time_of_day };
const FieldType field_type_timezone = { "time zone", parse_timezone };

const Field maintenance_fields[] = {
	{ FIELD(MaintenanceWindow, days, days), .doc = "The days on which it opens; by default all." },
	{ FIELD(MaintenanceWindow, from, time_of_day), .required = true, .doc = "When it opens." },
	{ FIELD(MaintenanceWindow, to, time_of_day), .required = true,
	  .doc = "When it closes; on the next day unless after `from`." },
	{ FIELD(MaintenanceWindow, timezone, timezone), .doc = "By default the host's." },
	{},
};

static void parse_maintenance(Parser *parser, const Node *node, const Field *field, void *target) {
	Maintenance *maintenance = target;

	if (node->kind == NODE_NULL || !parser_expect(parser, node, NODE_LIST))
		return;
	if (node->count > WINDOWS_MAX)
		parser_error(parser, node, "at most %d windows", WINDOWS_MAX);
	NODE_FOR_EACH (item, node) {
		MaintenanceWindow *window = ARENA_PUSH(parser->arena, *maintenance);
		window->days = ~0U;
		fields_parse(parser, item, maintenance_fields, window);
	}
}

const FieldType field_type_maintenance = { "list of windows", parse_maintenance };
