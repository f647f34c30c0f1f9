#include "daemon/issues-json.h"

json_t *issues_to_json(const Issues *issues, Severity severity) {
	json_t *list = json_array();

	FOR_EACH (issue, *issues)
		if (issue->severity == severity)
			json_array_append_new(list, json_pack("{ss ss ss si}", "scope", issue->scope, "error",
							      issue->message, "file", issue->file, "line",
							      (int)issue->line));
	return list;
}
