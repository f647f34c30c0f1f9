/* PHP-FPM's own pages, over FastCGI. */

#include "base/bytes.h"
#include "base/json.h"
#include "base/text.h"
#include "check/network/json.h"
#include "check/protocol/probe.h"

enum {
	FASTCGI_VERSION = 1,
	RECORD_HEAD_SIZE = 8,
	REQUEST_ID = 1,

	RECORD_BEGIN = 1,
	RECORD_END = 3,
	RECORD_PARAMS = 4,
	RECORD_STDIN = 5,
	RECORD_STDOUT = 6,
	RECORD_STDERR = 7,

	ROLE_RESPONDER = 1,
	FLAG_KEEP_CONNECTION = 1,
	END_OVERLOADED = 2,

	SHORT_LENGTH_MAX = 127,
	STATUS_PATH_MAX = 1024,
};

#define LONG_LENGTH_MARK 0x80000000U

typedef struct FpmConfig {
	ProbeConfig probe;
	const char *status_path;
	bool require_pong;
} FpmConfig;

static const char *const reported[] = {
	"ping",
	"pool",
	"process_manager",
	"active_processes",
	"idle_processes",
	"total_processes",
	"max_active_processes",
	"listen_queue",
	"max_listen_queue",
	"max_children_reached",
	"slow_requests",
	"accepted_conn",
	"uptime_seconds",
	NULL,
};

static const Field fields[] = {
	PROBE_FIELDS("9000", reported),
	PROBE_SOCKET_FIELD,
	PROBE_TLS_FIELDS,
	{ FIELD(FpmConfig, status_path, path),
	  .doc = "The pool's `pm.status_path`. Without it, only `ping` is reported." },
	{ FIELD(FpmConfig, require_pong, boolean), .fallback = "true",
	  .doc = "With false, a pool passes that answers without pong, as one without `ping.path` does." },
	{},
};

static void validate(Parser *parser, const Node *node, void *settings) {
	const FpmConfig *config = settings;

	if (!config->require_pong && config->probe.expect.count > 0)
		parser_error(parser, node,
			     "'expect' needs 'require_pong', since a pool reports nothing without it");
	if (config->status_path && strlen(config->status_path) > STATUS_PATH_MAX)
		parser_error(parser, node, "'status_path' is longer than %d bytes", STATUS_PATH_MAX);
	FOR_EACH (expected, config->probe.expect)
		if (!config->status_path && table_index(reported, expected->name) >= 0 &&
		    !streq(expected->name, "ping"))
			parser_error(parser, node, "'%s' is reported only with 'status_path'",
				     expected->name);
}

static void put_record(Buffer *request, uint8_t type, const void *content, size_t size) {
	buffer_put_big_endian(request, FASTCGI_VERSION, 1);
	buffer_put_big_endian(request, type, 1);
	buffer_put_big_endian(request, REQUEST_ID, 2);
	buffer_put_big_endian(request, size, 2);
	buffer_put_zeros(request, 2); /* no padding */
	buffer_append(request, content, size);
}

static void put_length(Buffer *params, size_t length) {
	if (length <= SHORT_LENGTH_MAX)
		buffer_put_big_endian(params, length, 1);
	else
		buffer_put_big_endian(params, length | LONG_LENGTH_MARK, 4);
}

static void put_param(Buffer *params, const char *name, const char *value) {
	put_length(params, strlen(name));
	put_length(params, strlen(value));
	buffer_puts(params, name);
	buffer_puts(params, value);
}

static int send_request(Connection *connection, const char *path, const char *query, bool is_last,
			CheckResult *result) {
	const uint8_t begin[8] = { 0, ROLE_RESPONDER, is_last ? 0 : FLAG_KEEP_CONNECTION };
	AUTO(buffer_clear) Buffer params = {};
	AUTO(buffer_clear) Buffer request = {};

	put_param(&params, "REQUEST_METHOD", "GET");
	put_param(&params, "SCRIPT_NAME", path);
	put_param(&params, "SCRIPT_FILENAME", path);
	put_param(&params, "REQUEST_URI", path);
	put_param(&params, "QUERY_STRING", query);

	put_record(&request, RECORD_BEGIN, begin, sizeof begin);
	put_record(&request, RECORD_PARAMS, params.data, params.size);
	put_record(&request, RECORD_PARAMS, "", 0);
	put_record(&request, RECORD_STDIN, "", 0);
	return connection_write(connection, request.data, request.size, result);
}

static int judge_end(const Connection *connection, Bytes end, CheckResult *result) {
	bytes_take(&end, 4); /* the application's status */
	if (bytes_big_endian(&end, 1) != END_OVERLOADED)
		return 0;
	check_conclude(result, CHECK_REFUSED, "%s is overloaded", connection->peer.name);
	return -EBUSY;
}

/* `page` gets the headers and the body. */
static int read_page(Connection *connection, Buffer *page, CheckResult *result) {
	AUTO(buffer_clear) Buffer record = {};

	for (;;) {
		int r = connection_read(connection, RECORD_HEAD_SIZE, &record, result);
		if (r < 0)
			return r;

		Bytes head = bytes_of(&record);
		uint8_t version = bytes_big_endian(&head, 1);
		uint8_t type = bytes_big_endian(&head, 1);
		uint16_t request = bytes_big_endian(&head, 2);
		size_t size = bytes_big_endian(&head, 2);
		size_t padding = bytes_big_endian(&head, 1);
		if (version != FASTCGI_VERSION || request != REQUEST_ID ||
		    (type != RECORD_STDOUT && type != RECORD_STDERR && type != RECORD_END))
			return connection_garbled(connection, "FastCGI", result);

		r = connection_read(connection, size + padding, &record, result);
		if (r < 0)
			return r;
		buffer_truncate(&record, size);
		if (type == RECORD_END)
			return judge_end(connection, bytes_of(&record), result);
		if (type == RECORD_STDOUT)
			buffer_append(page, record.data, record.size);
	}
}

static const char *page_body(const Buffer *page) {
	const char *gap = strstr(buffer_text(page), "\r\n\r\n");

	return gap ? gap + strlen("\r\n\r\n") : "";
}

/* Returns whether it answered pong. If not, `result` is concluded. */
static bool ping(const FpmConfig *config, Connection *connection, CheckResult *result) {
	CheckStatus without_pong = config->require_pong ? CHECK_REFUSED : CHECK_OK;
	AUTO(buffer_clear) Buffer page = {};

	if (send_request(connection, "/ping", "", !config->status_path, result) < 0 ||
	    read_page(connection, &page, result) < 0)
		return false;
	if (strstr(page_body(&page), "pong"))
		return true;

	/* A pool as it is installed has no such page. Its worker has answered, and a restart adds none. */
	if (after_prefix(buffer_text(&page), "Status: 404") ||
	    after_prefix(buffer_text(&page), "Status: 403"))
		check_conclude(result, without_pong,
			       "%s answers, but has no /ping; set 'ping.path = /ping' in the pool",
			       connection->peer.name);
	else if (*page_body(&page) && !after_prefix(buffer_text(&page), "Status: "))
		check_conclude(result, without_pong,
			       "%s answers /ping, but not with pong; see the pool's 'ping.response'",
			       connection->peer.name);
	else
		check_conclude(result, CHECK_NOT_OK, "%s does not answer /ping with pong",
			       connection->peer.name);
	return false;
}

static void add_status(const Buffer *page, CheckResult *result) {
	AUTO(json_decref) json_t *status = json_loads(page_body(page), 0, NULL);

	for (const char *const *name = reported; *name; name++) {
		AUTO_FREE char *key = xstrdup(streq(*name, "uptime_seconds") ? "start since" : *name);

		for (char *gap; (gap = strchr(key, '_'));)
			*gap = ' ';
		const json_t *value = json_object_get(status, key);
		AUTO_FREE char *text = value ? json_scalar_text(value) : NULL;
		if (text)
			check_add_text(result, *name, text);
	}
}

static void exchange(const void *settings, Connection *connection, CheckResult *result) {
	const FpmConfig *config = settings;
	AUTO(buffer_clear) Buffer page = {};

	if (!ping(config, connection, result))
		return;

	if (config->status_path) {
		/* The pong is proof of health. The status matters only if something is expected of it. */
		if (send_request(connection, config->status_path, "json", true, result) >= 0 &&
		    read_page(connection, &page, result) >= 0)
			add_status(&page, result);
		else if (probe_needs_report(&config->probe))
			return;
	}
	check_add_text(result, "ping", "pong");
	check_conclude(result, CHECK_OK, "%s answers /ping", connection->peer.name);
}

const CheckType check_fpm = {
	.name = "fpm",
	.aliases = ALIASES("php-fpm"),
	.doc = "A PHP-FPM pool answers /ping with pong.",
	.fields = fields,
	.validate = validate,
	PROBE_TYPE(FpmConfig, .exchange = exchange),
};
