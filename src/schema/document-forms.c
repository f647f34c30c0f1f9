#include "schema/document-forms.h"

#include "base/text.h"
#include "schema/forms.h"
#include "schema/notation.h"

#define KEY(name, schema) "'" name "': " schema ", "
#define LAST(name, schema) "'" name "': " schema
#define KEYS(properties) CLOSED("", properties)
/* Named entries, among which the user may keep x- keys. */
#define ENTRIES(entry)                                                                                       \
	"{'type': ['object', 'null'], 'patternProperties': {'^x-': true}, 'additionalProperties': " entry "}"

#define STRING REF("string")
#define STRINGS REF("string-or-list")
#define BOOLEAN REF("boolean")
#define PATHS REF("path-or-list")
#define SPAN KEY("cycles", REF("integer")) LAST("duration", REF("duration"))
#define MATCHES KEY("min_matches", REF("integer")) SPAN
#define LEVEL ONE_WORD_OF("'major', 'minor', 'patch'")
#define DEED ONE_WORD_OF("'start', 'stop', 'restart', 'reload', 'resume', 'alert', 'block'")
#define PROBE "{'type': ['object', 'null']}"

typedef struct Written {
	const char *name;
	const char *schema;
} Written;

/* clang-format off */
static const Written forms[] = {
	{ "window", KEYS(SPAN) },
	{ "window with min_matches", KEYS(MATCHES) },
	{ "window with mode", KEYS(KEY("mode", ONE_WORD_OF("'consecutive', 'within'")) MATCHES) },
	{ "true, false or auto", ANY_OF(BOOLEAN ", {'const': 'auto'}") },
	{ "boolean or skip-verify", ANY_OF(BOOLEAN ", {'const': 'skip-verify'}") },
	{ "address", STRING },
	{ "address or list", STRINGS },
	{ "days of the week", STRINGS },
	{ "time zone", STRING },
	/* YAML 1.1 reads 22:30 as a number in base 60. */
	{ "HH:MM", OR_VARIABLE(MATCHING("^[0-9]{1,2}:[0-9]{2}$") ", {'type': 'integer'}") },
	{ "list of windows", OR_NULL(LIST_OF(REF("maintenance-window"))) },
	{ "path entry", ANY_OF(REF("text") ", " KEYS(KEY("path", STRING) LAST("recursive", BOOLEAN))) },
	{ "directory or list", ANY_OF(REF("path-entry") ", " LIST_OF(REF("path-entry"))) },
	{ "list of paths", REF("directory-or-list") },
	{ "path shorthand", OR_NULL(PATHS ", " KEYS(KEY("path", PATHS) LAST("optional", BOOLEAN))) },
	{ "units", OR_NULL(STRING ", " KEYS(KEY("systemd", STRINGS) LAST("openrc", STRINGS))) },
	{ "condition",
	  KEYS(KEY("and", FILLED_LIST_OF(REF("condition")))
	       KEY("or", FILLED_LIST_OF(REF("condition")))
	       KEY("not", REF("condition"))
	       KEY("active", PROBE)
	       KEY("failed", PROBE)
	       KEY("command", PROBE)
	       KEY("process", PROBE)
	       KEY("metric", PROBE)
	       KEY("file", KEYS(KEY("path", PATHS) LAST("exists", BOOLEAN)))
	       KEY("service", KEYS(LAST("state", STRING)))
	       LAST("changed", KEYS(KEY("path", REF("path")) KEY("app", STRING) KEY("library", STRING)
				    LAST("level", LEVEL)))) },
	{ "deeds",
	  KEYS(KEY("action", DEED)
	       KEY("message", STRING)
	       LAST("actions", FILLED_LIST_OF(KEYS(KEY("type", DEED) LAST("message", STRING))))) },
};

static const Written keys[] = {
	{ "action", DEED },
	{ "also_service", REF("units") },
	{ "apps", OR_NULL(STRINGS) },
	{ "blocks", STRINGS },
	{ "buttons", ENTRIES(REF("button")) },
	{ "by", REF("size") },
	{ "checks", ENTRIES(REF("service-check")) },
	{ "clone", STRING },
	{ "command", REF("argv") },
	{ "commands", ENTRIES(REF("command")) },
	{ "config", OR_NULL(KEYS(KEY("on_change", OR_NULL(KEYS(LAST("notify", STRINGS)))) LAST("path", PATHS))) },
	{ "control", ANY_OF(REF("container") ", " REF("domain")) },
	{ "defaults", REF("defaults") },
	{ "delete", BOOLEAN },
	{ "enable_if", REF("enable-if") },
	{ "enabled", BOOLEAN },
	{ "env", REF("environment") },
	{ "escalate", OR_NULL(LIST_OF(REF("escalation"))) },
	{ "expect_exit", REF("integer-or-list") },
	{ "expect_stderr", REF("text-or-assertion") },
	{ "expect_stdout", REF("text-or-assertion") },
	{ "from", ANY_OF(STRINGS ", " REF("units")) },
	{ "if", REF("condition") },
	{ "lockfile", REF("path-shorthand") },
	{ "message", STRING },
	{ "metrics", ENTRIES(PROBE) },
	{ "name", STRING },
	{ "notifiers", ENTRIES(REF("notifier")) },
	{ "notify", ANY_OF(REF("text") ", " LIST_OF(STRING)) },
	{ "optional", BOOLEAN },
	{ "pidfile", REF("path-shorthand") },
	{ "pidfiles", ENTRIES(REF("path-shorthand")) },
	{ "preflight", ENTRIES(REF("service-check")) },
	{ "processes", ENTRIES(REF("selector")) },
	{ "reload", REF("reload") },
	{ "reload_on_change", OR_NULL(KEYS(KEY("paths", PATHS) LAST("config", BOOLEAN))) },
	{ "requires", STRINGS },
	{ "restart_on_change",
	  OR_NULL(KEYS(KEY("paths", PATHS)
		       KEY("libraries", STRINGS)
		       KEY("apps", ANY_OF(STRINGS ", " ENTRIES(OR_NULL(KEYS(LAST("level", LEVEL))))))
		       KEY("config", BOOLEAN)
		       KEY("version", BOOLEAN)
		       LAST("messages", KEYS(KEY("path", STRING) KEY("app", STRING) LAST("library", STRING))))) },
	{ "security", OR_NULL(KEYS("")) },
	{ "service", REF("units") },
	{ "service_restart_notice", REF("restart-notice") },
	{ "severity", ONE_WORD_OF("'error', 'warning'") },
	{ "socket", REF("path-shorthand") },
	{ "systemd", REF("wiring") },
	{ "type", STRING },
	{ "timeout", REF("duration") },
	{ "traits", OR_NULL(STRINGS) },
	{ "unversioned", ANY_OF(BOOLEAN ", {'type': 'object'}") },
	{ "user", STRING },
	{ "uses", STRING },
	{ "variables", MAPPING_OF(ANY_OF(REF("text") ", " FILLED_LIST_OF(STRING) ", " REF("lookup"))) },
	{ "verify", BOOLEAN },
	{ "version",
	  OR_NULL(KEYS(LAST("on_change", OR_NULL(KEYS(KEY("notify", STRINGS) LAST("level", LEVEL)))))) },
	{ "versions", REF("versions") },
};
/* clang-format on */

void schema_define_document_forms(json_t *definitions) {
	for (size_t i = 0; i < COUNT(forms); i++)
		schema_define(definitions, forms[i].name, schema_parse(forms[i].schema));
}

json_t *schema_of_key(const char *key) {
	for (size_t i = 0; i < COUNT(keys); i++)
		if (streq(keys[i].name, key))
			return schema_parse(keys[i].schema);
	return NULL;
}
