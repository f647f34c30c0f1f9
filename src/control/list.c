#include "control/list.h"

#include "config/yaml.h"
#include "control/internal.h"

#define LIST_TIMEOUT (10 * SECOND)

static int list(const char *definition, Strings *names, Error *error) {
	AUTO(arena_free) Arena *arena = arena_new();
	AUTO(issues_clear) Issues issues = {};
	AUTO(check_result_clear) CheckResult result = {};
	Parser parser = { .arena = arena, .issues = &issues, .scope = "" };
	Pair verb = { CONTROL_VERB, control_verb_names[CONTROL_LIST] };
	Check action;

	if (!check_parse_in(PLACE_ACTION, &parser,
			    yaml_parse(arena, "", definition, strlen(definition), &issues), "list", &action))
		return error_set(error, -EINVAL, "the request cannot be put together");
	action.timeout = LIST_TIMEOUT;
	check_execute(&action, &(CheckContext){ .variables = &(Pairs){ &verb, 1 } }, &result);
	if (result.status != CHECK_OK)
		return error_set(error, -EIO, "%s", result.message);

	for (size_t at = 0; at < result.memory.size; at += strlen(result.memory.data + at) + 1)
		strings_add(names, result.memory.data + at);
	strings_sort(names);
	return 0;
}

int control_list_containers(Strings *names, Error *error) {
	return list("{type: docker, container: any}", names, error);
}

int control_list_domains(Strings *names, Error *error) {
	return list("{type: libvirt, domain: any}", names, error);
}
