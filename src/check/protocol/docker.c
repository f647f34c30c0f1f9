#include "check/protocol/docker.h"

#include <ctype.h>

#include "base/text.h"

typedef struct DockerConfig {
	ProbeConfig probe;
	const char *container;
} DockerConfig;

static const char *const reported[] = {
	"version",
	"images",
	"warnings",
	"containers",
	"containers.running",
	"containers.paused",
	"containers.stopped",
	"container",
	"container.status",
	"container.health",
	"container.running",
	"container.restartcount",
	"container.exitcode",
	"fingerprint",
	NULL,
};

static const Field fields[] = {
	PROBE_FIELDS("2375", reported),
	PROBE_SOCKET_FIELD,
	PROBE_TLS_FIELDS,
	{ FIELD(DockerConfig, container, string),
	  .doc = "The name or ID of a container that must exist, and whose state is reported." },
	{},
};

static const Pair engine_members[] = {
	{ "version", "ServerVersion" },
	{ "images", "Images" },
	{ "containers", "Containers" },
	{ "containers.running", "ContainersRunning" },
	{ "containers.paused", "ContainersPaused" },
	{ "containers.stopped", "ContainersStopped" },
	{},
};

static const Pair container_members[] = {
	{ "container.status", "State.Status" },
	{ "container.running", "State.Running" },
	{ "container.exitcode", "State.ExitCode" },
	{ "container.restartcount", "RestartCount" },
	{},
};

/* Docker's own rule, which also keeps the name from leading to another path. */
static bool is_container_name(const char *name) {
	for (const char *letter = name; *letter; letter++)
		if (!isalnum((unsigned char)*letter) && (letter == name || !strchr("_.-", *letter)))
			return false;
	return true;
}

void docker_judge_name(Parser *parser, const Node *node, const char *name) {
	if (!is_container_name(name))
		parser_error(parser, node_get(node, "container"),
			     "expected a letter or digit, followed by letters, digits, '_', '.' and '-'");
}

static void validate(Parser *parser, const Node *node, void *settings) {
	const DockerConfig *config = settings;

	if (config->container) {
		docker_judge_name(parser, node, config->container);
		return;
	}
	/* These would fail at every run, or never, whatever the engine does. */
	if (config->probe.on_change)
		parser_error(parser, node_get(node, "on_change"), "this needs a 'container' to watch");
	FOR_EACH (entry, config->probe.expect)
		if (after_prefix(entry->name, "container.") || streq(entry->name, "container") ||
		    streq(entry->name, "fingerprint"))
			parser_error(parser, node_get(node, "expect"), "'%s' needs a 'container'",
				     entry->name);
}

static bool read_engine(Page *page) {
	if (!page_get(page, "/info"))
		return false;
	if (!page_text(page, "ServerVersion"))
		return page_reject(page);

	check_add_printf(page->result, "warnings", "%zu", json_array_size(json_at(page->json, "Warnings")));
	page_report(page, engine_members);
	return true;
}

static void read_container(Page *page, const char *name) {
	AUTO_FREE char *path = xformat("/containers/%s/json", name);
	CheckResult *result = page->result;

	check_add_text(result, "container", name);
	if (!page_fetch(page, &(Query){ .path = path }))
		return;
	if (page->response.status == HTTP_NOT_FOUND) {
		check_conclude(result, CHECK_REFUSED, "%s has no container %s", page->response.peer.name,
			       name);
		return;
	}
	if (!page_is_ok(page))
		return;
	const char *status = page_text(page, "State.Status");
	if (!status) {
		page_reject(page);
		return;
	}

	const char *health = page_text(page, "State.Health.Status");
	AUTO_FREE char *state = is_empty(health) ? xstrdup(status) : xformat("%s/%s", status, health);
	page_report(page, container_members);
	check_add_text(result, "container.health", is_empty(health) ? "none" : health);
	check_add_text(result, "fingerprint", state);
	check_conclude(result, CHECK_OK, "container %s is %s", name, state);
}

static void attempt(const void *settings, const Endpoint *endpoint, const CheckContext *context,
		    CheckResult *result) {
	AUTO(page_end) Page page = page_begin("Docker", endpoint, context, result);
	const DockerConfig *config = settings;

	if (!read_engine(&page))
		return;
	if (config->container)
		read_container(&page, config->container);
	else
		page_succeed(&page);
}

const CheckType check_docker = {
	.name = "docker",
	.doc = "The Docker engine describes itself, and has the `container` if one is named, running or not.",
	.fields = fields,
	.validate = validate,
	PROBE_TYPE(DockerConfig, .socket = "/run/docker.sock", .attempt = attempt),
};
