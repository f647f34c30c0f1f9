#include "trial.h"

#include <err.h>

#include "base/remove.h"
#include "base/text.h"
#include "check/run.h"

/* So that a seed can echo an identifier. */
#define RANDOM_BYTE 0x2a

/* NULL in a build without sanitizers. */
__attribute__((weak)) void __lsan_disable(void);
__attribute__((weak)) void __lsan_enable(void);

void __wrap_random_fill(void *bytes, size_t size);
void __wrap_random_fill(void *bytes, size_t size) {
	memset(bytes, RANDOM_BYTE, size);
}

static void substitute(Arena *arena, Node *node, const char *placeholder, const char *value) {
	const char *found = node->kind == NODE_SCALAR ? strstr(node->text, placeholder) : NULL;

	if (found)
		node->text = arena_format(arena, "%.*s%s%s", (int)(found - node->text), node->text, value,
					  found + strlen(placeholder));
	NODE_FOR_EACH (child, node)
		substitute(arena, child, placeholder, value);
}

static void parse_check(Trial *trial) {
	AUTO(issues_clear) Issues issues = {};
	Parser parser = { .arena = trial->arena, .issues = &issues, .scope = "" };
	Node *definition = node_copy(trial->arena, trial->specimen->check);

	substitute(trial->arena, definition, "${port}",
		   arena_format(trial->arena, "%d", trial->standin.port));
	substitute(trial->arena, definition, "${path}", trial->path);
	CheckPlace place = check_type_find(node_get_text(definition, "type"), PLACE_SERVICE) ? PLACE_SERVICE
											     : PLACE_ACTION;
	if (!check_parse_in(place, &parser, definition, trial->specimen->name, &trial->check))
		errx(EXIT_FAILURE, "%s", issues_describe_errors(&issues, ISSUES_MAX));
}

Trial *trial_new(const Specimen *specimen, PeerKind peer) {
	Trial *trial = NEW(Trial);

	*trial = (Trial){ .specimen = specimen, .arena = arena_new() };
	trial->directory = mkdtemp(arena_strdup(trial->arena, "/tmp/sermo-trial-XXXXXX"));
	if (!trial->directory)
		err(EXIT_FAILURE, "cannot make a directory");
	trial->path = arena_format(trial->arena, "%s/peer", trial->directory);
	if (specimen_has_socket(specimen))
		trial->standin = standin_open(peer, trial->path);
	else if (peer == PEER_FILE)
		trial->standin = standin_open(PEER_UDP, NULL);
	parse_check(trial);
	return trial;
}

void trial_free(Trial *trial) {
	if (specimen_has_socket(trial->specimen) || trial->specimen->peer == PEER_FILE)
		standin_close(&trial->standin);
	remove_path(trial->directory, true);
	arena_free(trial->arena);
	free(trial);
}

const char *trial_run(Trial *trial, usec_t timeout, CheckResult *ret) {
	const CheckContext context = { .service = "trial", .asked_at = clock_now() };
	AUTO(check_result_clear) CheckResult result = {};
	AUTO(buffer_clear) Buffer reply = {};

	trial->check.timeout = timeout;
	bool hides_leaks = trial->specimen->library_leaks && __lsan_disable;
	if (hides_leaks)
		__lsan_disable();
	check_execute(&trial->check, &context, &result);
	if (hides_leaks)
		__lsan_enable();
	check_result_encode(&result, &reply);

	Wire wire = { reply.data, reply.size };
	if (check_result_decode(&wire, ret) < 0)
		return "the daemon would reject its result";
	if (is_empty(ret->message))
		return "it gave no message";
	if (!text_is_clean(ret->message))
		return "its message is no line of UTF-8";
	return NULL;
}
