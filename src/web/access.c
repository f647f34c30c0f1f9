#include "web/access.h"

#include <netdb.h>
#include <sys/utsname.h>

#include "base/text.h"
#include "web/routes.h"

#define CSRF_HEADER "X-Sermo-Csrf"
#define FIELD_MAX 1024
/* Its end is what counts, and must survive the sanitiser, which can turn one byte into three. */
#define HOPS_MAX ((size_t)4 * FIELD_MAX)
#define BUSY_RETRY_SECONDS 2

static void challenge(Exchange *exchange) {
	struct utsname system = {};

	uname(&system);
	system.nodename[strcspn(system.nodename, "\"\\")] = '\0';
	set_header(exchange, "WWW-Authenticate", "Basic realm=\"Sermo %s\", charset=\"UTF-8\"",
		   system.nodename);
}

/* Only then, or each request of a page whose password has changed would bring up the browser's prompt. */
static bool is_navigation(const Exchange *exchange) {
	const char *mode = exchange_header(exchange, "Sec-Fetch-Mode");

	if (streq(exchange->path, "/") || streq(exchange->path, "/login"))
		return true;
	return mode ? streq(mode, "navigate")
		    : strstr(exchange_header(exchange, "Accept") ?: "", "text/html") != NULL;
}

static void ask_for_password(Exchange *exchange, const char *why) {
	respond_error(exchange, MHD_HTTP_UNAUTHORIZED, "%s", why);
	if (is_navigation(exchange))
		challenge(exchange);
}

static bool is_public(const Exchange *exchange) {
	return exchange->route && exchange->route->is_public && exchange_reads(exchange) &&
	       !exchange_query(exchange, "verbose");
}

/* No password would help. */
static bool is_login_without_admin(const Exchange *exchange) {
	return streq(exchange->path, "/login") && !exchange->has_admin;
}

/* Each of the next three returns whether the request goes on; if not, it has been answered. */
static bool passes_door(Exchange *exchange, const json_t *admission) {
	const char *entry = get_text(admission, "entry");

	if (streq(entry, "misdirected")) {
		respond_error(exchange, MHD_HTTP_MISDIRECTED_REQUEST,
			      "This server does not answer to that host name; add it to web.allowed_hosts");
	} else if (streq(entry, "throttled")) {
		respond_error(exchange, MHD_HTTP_TOO_MANY_REQUESTS,
			      "Too many wrong passwords; try again in %lld s",
			      get_int(admission, "retry_after"));
		set_header(exchange, "Retry-After", "%lld", get_int(admission, "retry_after"));
	} else if (streq(entry, "busy")) {
		respond_error(exchange, MHD_HTTP_SERVICE_UNAVAILABLE, "The password cannot be checked now");
		set_header(exchange, "Retry-After", "%d", BUSY_RETRY_SECONDS);
	} else if (exchange->role == ROLE_NONE && !is_public(exchange) && !is_login_without_admin(exchange)) {
		ask_for_password(exchange, exchange_header(exchange, "Authorization")
						   ? "That password is wrong"
						   : "This needs a password");
	}
	return !exchange->response;
}

static bool may_change(Exchange *exchange) {
	if (is_empty(exchange_header(exchange, CSRF_HEADER)))
		respond_error(exchange, MHD_HTTP_FORBIDDEN, "This needs the header " CSRF_HEADER);
	else if (exchange->role != ROLE_ADMIN)
		respond_error(exchange, MHD_HTTP_FORBIDDEN, "A guest may only look");
	return !exchange->response;
}

/* A name may mean something else after a reload than it did when the page showed it. */
static bool has_current_generation(Exchange *exchange) {
	const char *header = exchange_header(exchange, GENERATION_HEADER);
	int64_t generation;

	if (!header)
		respond_error(exchange, MHD_HTTP_PRECONDITION_REQUIRED,
			      "This needs the header " GENERATION_HEADER ", as any response has it");
	else if (parse_int(header, &generation) < 0 || generation <= 0)
		respond_error(exchange, MHD_HTTP_BAD_REQUEST, GENERATION_HEADER " must be a positive number");
	else if (generation != exchange->generation)
		respond_error(exchange, MHD_HTTP_PRECONDITION_FAILED,
			      "The configuration has been reloaded since; nothing was done");
	return !exchange->response;
}

static void dispatch(Exchange *exchange) {
	const Route *route = exchange->route;
	bool reads = exchange_reads(exchange);

	if (!reads && !may_change(exchange))
		return;
	if (!route) {
		respond_error(exchange, MHD_HTTP_NOT_FOUND, "There is no such route");
	} else if (route->is_post ? !streq(exchange->method, MHD_HTTP_METHOD_POST) : !reads) {
		respond_error(exchange, MHD_HTTP_METHOD_NOT_ALLOWED, "This route does not take that method");
		set_header(exchange, "Allow", route->is_post ? "POST" : "GET, HEAD");
	} else if (route->needs_admin && exchange->role != ROLE_ADMIN) {
		respond_error(exchange, MHD_HTTP_FORBIDDEN, "Only an administrator may see this");
	} else if (!text_is_clean(exchange->name ?: "") || !text_is_clean(exchange->part ?: "")) {
		respond_error(exchange, MHD_HTTP_BAD_REQUEST, "A name is UTF-8 without control characters");
	} else if (reads || !exchange->name || has_current_generation(exchange)) {
		route->serve(exchange);
	}
}

static void on_admitted(Exchange *exchange, json_t *values) {
	const json_t *admission = json_array_get(values, 0);
	const char *entry = get_text(admission, "entry");

	if (streq(entry, "admin")) {
		exchange->role = ROLE_ADMIN;
		exchange->ticket = xstrdup(get_text(admission, "ticket"));
	} else if (streq(entry, "guest")) {
		exchange->role = ROLE_GUEST;
	}
	exchange->generation = get_int(admission, "generation");
	exchange->has_admin = get_bool(admission, "has_admin");
	if (passes_door(exchange, admission))
		dispatch(exchange);
}

static char *describe_peer(const Exchange *exchange) {
	const struct sockaddr *address =
		MHD_get_connection_info(exchange->connection, MHD_CONNECTION_INFO_CLIENT_ADDRESS)
			->client_addr;
	socklen_t size =
		address->sa_family == AF_INET6 ? sizeof(struct sockaddr_in6) : sizeof(struct sockaddr_in);
	char text[NI_MAXHOST] = "";

	getnameinfo(address, size, text, sizeof text, NULL, 0, NI_NUMERICHOST);
	return xstrndup(text, strcspn(text, "%"));
}

/* A client can send the header too, and a proxy may add its own as a further line. */
static enum MHD_Result note_last_forwarded_for(void *userdata, enum MHD_ValueKind kind, const char *name,
					       const char *value) {
	if (value && strcasecmp(name, "X-Forwarded-For") == 0)
		*(const char **)userdata = value + MAX((ssize_t)strlen(value) - FIELD_MAX, 0);
	return MHD_YES;
}

void access_begin(Exchange *exchange) {
	const char *hops = "";
	char *password = NULL;

	route_find(exchange);
	MHD_get_connection_values(exchange->connection, MHD_HEADER_KIND, note_last_forwarded_for, &hops);
	if (!is_public(exchange))
		MHD_free(MHD_basic_auth_get_username_password(exchange->connection, &password));

	AUTO_FREE char *host = text_sanitize(exchange_header(exchange, "Host"), TEXT_LINE, FIELD_MAX);
	AUTO_FREE char *peer = describe_peer(exchange);
	AUTO_FREE char *forwarded_for = text_sanitize(hops, TEXT_LINE, HOPS_MAX);
	AUTO_FREE char *post = text_sanitize(
		streq(exchange->method, MHD_HTTP_METHOD_POST) ? exchange->path : "", TEXT_LINE, FIELD_MAX);
	sd_bus_message *message = uplink_message(exchange, OF_WEB, "Admit");
	size_t length = strlen(password ?: "");

	sd_bus_message_sensitive(message);
	sd_bus_message_append(message, "ssssb", host, peer, forwarded_for, post, password != NULL);
	sd_bus_message_append_array(message, 'y', password, length);
	if (password)
		explicit_bzero(password, length);
	MHD_free(password);
	uplink_ask(exchange, LANE_ADMIT, message, on_admitted, NULL);
}

void serve_login(Exchange *exchange) {
	if (!exchange->has_admin) {
		respond_error(exchange, MHD_HTTP_FORBIDDEN, "No administrator's password is configured");
	} else if (exchange->role != ROLE_ADMIN) {
		ask_for_password(exchange, "This needs the administrator's password");
	} else {
		respond_text(exchange, MHD_HTTP_SEE_OTHER, TYPE_TEXT, xstrdup(""));
		/* Relative, so that it stays under a proxy's prefix. */
		set_header(exchange, "Location", "./");
	}
}

void serve_whoami(Exchange *exchange) {
	bool is_admin = exchange->role == ROLE_ADMIN;

	respond_json(exchange, MHD_HTTP_OK,
		     json_pack("{ss sb sb}", "role", is_admin ? "admin" : "guest", "can_act", is_admin,
			       "auth", exchange->has_admin));
}
