#include "model/notifying.h"

#include "base/text.h"

#define ESCALATIONS_MAX 32

const Field escalation_fields[] = {
	{ FIELD(Escalation, after, duration), .required = true,
	  .doc = "How long the episode must have lasted." },
	{ FIELD_ELSEWHERE("notify"), .required = true, .doc = "Who hears of it from then on." },
	{},
};

const Field restart_notice_fields[] = {
	{ FIELD(RestartNotice, uptime_below, duration), .required = true,
	  .doc = "A new main process counts if it is younger than this." },
	{ FIELD_ELSEWHERE("notify"), .required = true, .doc = "Who hears of it." },
	{ FIELD(RestartNotice, message, string), .required = true, .doc = "What to say." },
	{ FIELD(RestartNotice, subject, string), .doc = "A subject in place of the usual one." },
	{},
};

static void report_unknown(Parser *parser, const Node *node, const char *name, const Notifiers *notifiers) {
	AUTO(strings_clear) Strings known = {};

	FOR_EACH (notifier, *notifiers)
		strings_add(&known, notifier->name);
	parser_unknown(parser, node, "notifier", name, &known);
}

static Strings parse_selection(Parser *parser, const Notifying *notifying, const Node *node,
			       const Strings *inherited) {
	Strings names = {};

	if (node && node->kind != NODE_NULL)
		field_type_strings.parse(parser, node, &(Field){}, &names);
	if (names.count == 0)
		return *inherited;
	if (names.count == 1 && streq(names.items[0], "default"))
		return notifying->by_default;
	if (names.count == 1 && streq(names.items[0], "none"))
		return (Strings){};

	FOR_EACH (name, names) {
		if (streq(*name, "none") || streq(*name, "default"))
			parser_error(parser, node, "'%s' must stand alone", *name);
		else if (!notifiers_find(notifying->notifiers, *name))
			report_unknown(parser, node, *name, notifying->notifiers);
	}
	return names;
}

Recipients recipients_parse(Parser *parser, const Notifying *notifying, const Node *owner,
			    const Strings *inherited) {
	const Node *escalate = node_get(owner, "escalate");
	Recipients recipients = { .notifiers = parse_selection(parser, notifying, node_get(owner, "notify"),
							       inherited) };

	if (!escalate || escalate->kind == NODE_NULL || !parser_expect(parser, escalate, NODE_LIST))
		return recipients;
	if (escalate->count > ESCALATIONS_MAX)
		parser_error(parser, escalate, "there can be at most %d steps", ESCALATIONS_MAX);
	NODE_FOR_EACH (step, escalate) {
		Escalation *escalation = ARENA_PUSH(parser->arena, recipients.escalations);
		fields_parse(parser, step, escalation_fields, escalation);
		escalation->notifiers =
			parse_selection(parser, notifying, node_get(step, "notify"), &notifying->by_default);
	}
	return recipients;
}

Notifying notifying_parse(Parser *parser, const Node *global, const Notifiers *notifiers) {
	const Node *notice = node_get(node_get(global, "engine"), "service_restart_notice");
	Notifying notifying = { .notifiers = notifiers };

	notifying.by_default = parse_selection(parser, &notifying, node_get(global, "notify"), &(Strings){});
	if (notice && notice->kind != NODE_NULL) {
		fields_parse(parser, notice, restart_notice_fields, &notifying.restart_notice);
		notifying.restart_notice.notifiers = parse_selection(
			parser, &notifying, node_get(notice, "notify"), &notifying.by_default);
	}
	return notifying;
}
