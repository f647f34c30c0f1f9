/* `control: {type: libvirt}`, through libvirt's own library. It keeps no deadline, so the pool does. */

#include <inttypes.h>

#include "base/text.h"
#include "check/action/control.h"
#include "check/action/libvirt.h"
#include "check/check.h"
#include "check/library.h"
#include "check/network/endpoint.h"
#include "check/network/url.h"
#include "process/pidfile.h"

#define LOWER_CASE "abcdefghijklmnopqrstuvwxyz"
#define UUID_DIGITS 32

static struct {
	DECLARE_SYMBOL(virConnectClose);
	DECLARE_SYMBOL(virConnectListAllDomains);
	DECLARE_SYMBOL(virConnectOpen);
	DECLARE_SYMBOL(virDomainCreate);
	DECLARE_SYMBOL(virDomainDestroy);
	DECLARE_SYMBOL(virDomainFree);
	DECLARE_SYMBOL(virDomainGetID);
	DECLARE_SYMBOL(virDomainGetName);
	DECLARE_SYMBOL(virDomainGetState);
	DECLARE_SYMBOL(virDomainIsPersistent);
	DECLARE_SYMBOL(virDomainLookupByName);
	DECLARE_SYMBOL(virDomainLookupByUUIDString);
	DECLARE_SYMBOL(virDomainResume);
	DECLARE_SYMBOL(virDomainShutdown);
	DECLARE_SYMBOL(virGetLastErrorCode);
	DECLARE_SYMBOL(virGetLastErrorMessage);
	DECLARE_SYMBOL(virSetErrorFunc);
} api;

static const Symbol symbols[] = {
	SYMBOL(api, virConnectClose),       SYMBOL(api, virConnectListAllDomains),
	SYMBOL(api, virConnectOpen),        SYMBOL(api, virDomainCreate),
	SYMBOL(api, virDomainDestroy),      SYMBOL(api, virDomainFree),
	SYMBOL(api, virDomainGetID),        SYMBOL(api, virDomainGetName),
	SYMBOL(api, virDomainGetState),     SYMBOL(api, virDomainIsPersistent),
	SYMBOL(api, virDomainLookupByName), SYMBOL(api, virDomainLookupByUUIDString),
	SYMBOL(api, virDomainResume),       SYMBOL(api, virDomainShutdown),
	SYMBOL(api, virGetLastErrorCode),   SYMBOL(api, virGetLastErrorMessage),
	SYMBOL(api, virSetErrorFunc),       {},
};

static const char *const files[] = { "libvirt.so.0", NULL };
static Library library = { .files = files, .package = "libvirt0", .symbols = symbols };

typedef struct DomainConfig {
	const char *domain;
	const char *uuid;
	const char *uri;
	Endpoint endpoint;
} DomainConfig;

const Field domain_fields[] = {
	{ FIELD(DomainConfig, domain, string), .required = true, .doc = "Its name." },
	{ FIELD(DomainConfig, uuid, string), .doc = "Its UUID, by which it is then looked up." },
	{ FIELD(DomainConfig, uri, string), .fallback = "qemu:///system",
	  .doc = "The driver, as DRIVER:///PATH." },
	{ FIELD_NAMED("socket", DomainConfig, endpoint.socket, path),
	  .doc = "The daemon's socket; by default the one that libvirt chooses." },
	{ FIELD_NAMED("host", DomainConfig, endpoint.host, host),
	  .doc = "Or the daemon's host, for plain TCP." },
	{ FIELD_NAMED("port", DomainConfig, endpoint.port, port), .fallback = "16509",
	  .doc = "Its port there." },
	{},
};

static bool is_uuid(const char *text) {
	static const char canonical[] = "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx";
	static const char digits[] = "0123456789abcdefABCDEF";

	if (strlen(text) != strlen(canonical))
		return strlen(text) == UUID_DIGITS && strspn(text, digits) == UUID_DIGITS;
	for (size_t i = 0; text[i]; i++)
		if (!strchr(canonical[i] == '-' ? "-" : digits, text[i]))
			return false;
	return true;
}

static int driver_length(const DomainConfig *config) {
	return (int)strspn(config->uri, LOWER_CASE);
}

static void validate(Parser *parser, const Node *node, void *settings) {
	const DomainConfig *config = settings;
	const char *path = after_prefix(config->uri + driver_length(config), ":///");

	/* Any other URI can have the library run a program, as root. */
	if (driver_length(config) == 0 || !path || path[strspn(path, LOWER_CASE)])
		parser_error(parser, node_get(node, "uri"),
			     "expected DRIVER:///PATH, such as qemu:///system; name another daemon with "
			     "'socket' or 'host'");
	if (config->uuid && !is_uuid(config->uuid))
		parser_error(parser, node_get(node, "uuid"),
			     "expected a UUID, with its dashes or as 32 hex digits");
	if (!text_is_clean(config->domain) || strchr(config->domain, '/'))
		parser_error(parser, node_get(node, "domain"), "expected one line without a slash");
	if (!config->endpoint.host && node_get(node, "port"))
		parser_error(parser, node_get(node, "port"), "this needs 'host'");
}

static void prepare(Parser *parser, const Node *node, Check *check) {
	const DomainConfig *config = check->config;

	if (config->endpoint.host)
		check->privilege = PRIVILEGE_NETWORK;
}

/* The transport is always named, or the library could run the driver in this process. */
static char *compose_uri(const DomainConfig *config) {
	const char *host = config->endpoint.host;
	const char *path = config->uri + driver_length(config) + strlen("://");
	AUTO_FREE char *socket = url_escape(config->endpoint.socket ?: "");

	if (host)
		return xformat(strchr(host, ':') ? "%.*s+tcp://[%s]:%" PRIi64 "%s"
						 : "%.*s+tcp://%s:%" PRIi64 "%s",
			       driver_length(config), config->uri, host, config->endpoint.port, path);
	return xformat("%.*s+unix://%s%s%s", driver_length(config), config->uri, path,
		       *socket ? "?socket=" : "", socket);
}

static void ignore_error(void *userdata, void *error) {
}

static void conclude_error(CheckResult *result) {
	check_conclude(result, CHECK_NOT_OK, "libvirt says: %s", api.virGetLastErrorMessage());
}

/* For any other reason libvirt is at work on it, as for a migration or a snapshot, and resumes it itself. */
static bool stays_paused(int reason) {
	return reason == VIR_DOMAIN_PAUSED_UNKNOWN || reason == VIR_DOMAIN_PAUSED_USER ||
	       reason == VIR_DOMAIN_PAUSED_IOERROR || reason == VIR_DOMAIN_PAUSED_WATCHDOG ||
	       reason == VIR_DOMAIN_PAUSED_FROM_SNAPSHOT || reason == VIR_DOMAIN_PAUSED_CRASHED ||
	       reason == VIR_DOMAIN_PAUSED_API_ERROR;
}

static Sight sight_of_shut_off(int reason) {
	if (reason == VIR_DOMAIN_SHUTOFF_CRASHED)
		return (Sight){ .status = UNIT_FAILED, .word = "shut off", .result = "crashed" };
	if (reason == VIR_DOMAIN_SHUTOFF_FAILED || reason == VIR_DOMAIN_SHUTOFF_DAEMON)
		return (Sight){ .status = UNIT_FAILED, .word = "shut off", .result = "it could not run" };
	return (Sight){ .status = UNIT_INACTIVE,
			.word = "shut off",
			.was_forced = reason > VIR_DOMAIN_SHUTOFF_SHUTDOWN,
			.was_stopped = reason != VIR_DOMAIN_SHUTOFF_UNKNOWN };
}

static Sight sight_of(int state, int reason) {
	switch (state) {
	case VIR_DOMAIN_RUNNING:
	case VIR_DOMAIN_BLOCKED:
		return (Sight){ .status = UNIT_ACTIVE, .word = "running" };
	case VIR_DOMAIN_PAUSED:
		return stays_paused(reason) ? (Sight){ .status = UNIT_PAUSED, .word = "paused" }
					    : (Sight){ .word = "paused by libvirt" };
	case VIR_DOMAIN_PMSUSPENDED:
		return (Sight){ .status = UNIT_PAUSED, .word = "suspended" };
	case VIR_DOMAIN_SHUTDOWN:
		return (Sight){ .word = "shutting down", .is_being_stopped = true };
	case VIR_DOMAIN_SHUTOFF:
		return sight_of_shut_off(reason);
	case VIR_DOMAIN_CRASHED:
		/* Its process is kept, for a dump. */
		return (Sight){ .status = UNIT_PAUSED, .word = "crashed" };
	default:
		return (Sight){ .word = "in an unknown state" };
	}
}

/* The API names no process, but the daemon keeps a pidfile, and puts the domain's ID into its group's name.
 */
static void find_process(const DomainConfig *config, VirDomain *domain, Sight *sight) {
	AUTO_FREE char *pidfile = xformat("/run/libvirt/%.*s/%s.pid", driver_length(config), config->uri,
					  api.virDomainGetName(domain));
	AUTO_FREE char *mark =
		xformat("%.*s-%u-", driver_length(config), config->uri, api.virDomainGetID(domain));

	if (!config->endpoint.host && pidfile_read(pidfile, &sight->pid) >= 0)
		text_copy(sight->mark, sizeof sight->mark, mark);
}

static bool inspect(const DomainConfig *config, VirDomain *domain, Sight *sight) {
	int state;
	int reason;

	if (api.virDomainGetState(domain, &state, &reason, 0) < 0)
		return false;
	int is_persistent = api.virDomainIsPersistent(domain);
	if (is_persistent < 0)
		return false;

	*sight = sight_of(state, reason);
	sight->exists = true;
	sight->is_transient = !is_persistent;
	if (state == VIR_DOMAIN_SHUTOFF)
		return true;
	AUTO_FREE char *run = xformat("%u", api.virDomainGetID(domain));
	text_copy(sight->run, sizeof sight->run, run);
	find_process(config, domain, sight);
	return true;
}

static int act(ControlVerb verb, VirDomain *domain) {
	if (verb == CONTROL_START)
		return api.virDomainCreate(domain);
	if (verb == CONTROL_STOP)
		return api.virDomainShutdown(domain);
	return verb == CONTROL_KILL ? api.virDomainDestroy(domain) : api.virDomainResume(domain);
}

static void serve(const DomainConfig *config, VirConnect *connection, const CheckContext *context,
		  CheckResult *result) {
	VirDomain *domain = config->uuid ? api.virDomainLookupByUUIDString(connection, config->uuid)
					 : api.virDomainLookupByName(connection, config->domain);
	Sight sight = { .status = UNIT_INACTIVE, .word = "no such domain" };
	ControlVerb verb = control_verb(context);

	if (domain ? !inspect(config, domain, &sight) : api.virGetLastErrorCode() != VIR_ERR_NO_DOMAIN) {
		conclude_error(result);
	} else if (verb == CONTROL_LOOK || verb == CONTROL_LOOK_CLOSELY) {
		sight_report(&sight, result);
		check_conclude(result, CHECK_OK, "it is %s", sight.word);
	} else if (control_has_work(context, &sight, result)) {
		if (act(verb, domain) < 0)
			conclude_error(result);
		else
			check_conclude(result, CHECK_OK, "libvirt has done it");
	}
	if (domain)
		api.virDomainFree(domain);
}

static void list(VirConnect *connection, CheckResult *result) {
	VirDomain **domains = NULL;

	int count = api.virConnectListAllDomains(connection, &domains, 0);
	if (count < 0) {
		conclude_error(result);
		return;
	}
	for (int i = 0; i < count; i++) {
		const char *name = api.virDomainGetName(domains[i]) ?: "";

		buffer_append(&result->memory, name, strlen(name) + 1);
		api.virDomainFree(domains[i]);
	}
	free(domains);
	check_conclude(result, CHECK_OK, "there are %d domains", count);
}

static void run(const void *settings, const CheckContext *context, CheckResult *result) {
	const DomainConfig *config = settings;
	AUTO_FREE char *uri = compose_uri(config);

	if (!library_load(&library, result))
		return;
	/* By default it prints each one. */
	api.virSetErrorFunc(NULL, ignore_error);
	VirConnect *connection = api.virConnectOpen(uri);
	if (!connection) {
		conclude_error(result);
		return;
	}
	if (control_verb(context) == CONTROL_LIST)
		list(connection, result);
	else
		serve(config, connection, context, result);
	api.virConnectClose(connection);
}

const CheckType check_domain_control = {
	.name = "libvirt",
	.doc = "Reads and controls a domain.",
	.place = PLACE_ACTION,
	.privilege = PRIVILEGE_HOST,
	.config_size = sizeof(DomainConfig),
	.fields = domain_fields,
	.validate = validate,
	.prepare = prepare,
	.run = run,
};
