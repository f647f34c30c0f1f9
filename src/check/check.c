#include "check/check.h"

#include "base/text.h"

/* Leaves room in a job for the baseline and the selectors that go with the definition. */
#define DEFINITION_SIZE_MAX (JOB_REQUEST_MAX / 2)

const char *const reports_names[] = { "", "health", "condition", "state", "value", NULL };

const Field check_common_fields[] = {
	{ FIELD_ELSEWHERE("type"), .doc = "What to probe." },
	{ FIELD(Check, timeout, duration), .doc = "For the whole run; by default engine.default_timeout." },
	{ FIELD(Check, interval, duration),
	  .doc = "Run only this often; the last result serves in between." },
	{ FIELD(Check, optional, boolean), .doc = "A failure is a warning, and blocks no operation." },
	{ FIELD(Check, verify, boolean), .doc = "Must also pass after a start, restart or reload." },
	{ FIELD(Check, severity, choice), .choices = severity_names,
	  .doc = "With `warning`, a failure does not make the service fail." },
	{ FIELD(Check, requires, strings), .doc = "Skip this check unless those are OK." },
	{ FIELD(Check, skip_when_changed, paths),
	  .doc = "Skip it while one of these differs from what it was at the last start." },
	{ FIELD(Check, reports, choice), .choices = reports_names,
	  .doc = "How its result counts toward health; by default as suits its type." },
	{ FIELD(Check, unit, string),
	  .doc = "Record the value that it measures as a series, with this label." },
	{ FIELD(Check, summary, string),
	  .doc = "Replaces its message, with ${value}, ${result.NAME} and ${check.KEY} filled in." },
	{ FIELD(Check, bands, bands), .doc = "For each of these data, record whether it is fine." },
	{ FIELD_ELSEWHERE("sla"), .doc = "In a watch: whether its availability is recorded." },
	{},
};

static const CheckType *parse_type(CheckPlace place, Parser *parser, const Node *node) {
	const Node *name = parser_expect_type(parser, node);
	AUTO(strings_clear) Strings known = {};

	if (!name)
		return NULL;

	const CheckType *found = check_type_find(name->text, place);
	if (found)
		return found;
	if (check_type_find(name->text, place == PLACE_WATCH ? PLACE_SERVICE : PLACE_WATCH)) {
		parser_error(parser, name, "the check type '%s' works only in a %s", name->text,
			     place == PLACE_WATCH ? "service" : "host watch");
		return NULL;
	}
	for (const CheckType *const *type = check_types; *type; type++)
		if (!(*type)->internal && check_type_find((*type)->name, place) == *type)
			strings_add(&known, (*type)->name);
	parser_unknown(parser, name, "check type", name->text, &known);
	return NULL;
}

static void keep_definition(Parser *parser, const Node *node, Check *check) {
	AUTO(buffer_clear) Buffer definition = {};

	node_encode(node, &definition);
	if (definition.size > DEFINITION_SIZE_MAX)
		parser_error(parser, node, "the check is larger than %zu KiB", DEFINITION_SIZE_MAX / 1024);
	check->definition = arena_copy(parser->arena, definition.data, definition.size);
	check->definition_size = definition.size;
	check->fingerprint = hash_bytes(definition.data, definition.size, 0);
}

bool check_always_host_wide(const void *config) {
	return true;
}

bool check_parse(Parser *parser, const Node *node, const char *name, Check *check) {
	return check_parse_in(PLACE_SERVICE, parser, node, name, check);
}

bool check_parse_in(CheckPlace place, Parser *parser, const Node *node, const char *name, Check *check) {
	size_t errors_before = parser->issues->n_errors;

	*check = (Check){ .name = arena_strdup(parser->arena, name) };
	if (!parser_expect(parser, node, NODE_MAP))
		return false;
	check->type = parse_type(place, parser, node);
	if (!check->type)
		return false;

	Parser own = *parser;
	own.secrets = &check->secrets;
	void *config = arena_alloc(parser->arena, 1, check->type->config_size);
	const FieldSet sets[] = { { check->type->fields, config }, { check_common_fields, check }, {} };
	check->config = config;
	check->privilege = check->type->privilege;
	check->keeps_baseline = check->type->keeps_baseline;
	if (fields_parse_sets(&own, node, sets) && check->type->validate)
		check->type->validate(&own, node, config);
	if (parser->issues->n_errors == errors_before && check->type->prepare)
		check->type->prepare(&own, node, check);
	/* What is written wins over what `prepare` has chosen. */
	if (node_get(node, "sla"))
		field_type_boolean.parse(parser, node_get(node, "sla"), &(Field){}, &check->sla);
	bands_complete(parser, node_get(node, "bands"), &check->bands, check->type->bands);
	if (check->reports == REPORTS_BY_STYLE)
		check->reports = check->type->style == STYLE_HEALTH ? REPORTS_HEALTH : REPORTS_CONDITION;
	if (check->verify && check->type->style != STYLE_HEALTH)
		parser_error(parser, node_get(node, "verify"),
			     "a %s check is OK when its comparison holds, so it cannot verify",
			     check->type->name);

	keep_definition(parser, node, check);
	return parser->issues->n_errors == errors_before;
}

bool check_is_warming_up(const Check *check, const CheckResult *result) {
	return result->is_first_sample && !check_has_verdict(check);
}

Observation check_observe(const Check *check, const CheckResult *result) {
	if (result->status == CHECK_UNAVAILABLE)
		return OBSERVED_UNAVAILABLE;
	if (result->status == CHECK_SKIPPED || !check_has_verdict(check))
		return OBSERVED_NOTHING;
	return (result->status == CHECK_OK) == (check->reports == REPORTS_HEALTH) ? OBSERVED_HEALTHY
										  : OBSERVED_FAILING;
}
