/*
 * Redirects are followed here, one transfer each, because libcurl would carry our headers along to
 * whatever server a redirect names.
 */

#include "check/network/fetch.h"

#include <curl/curl.h>
#include <sys/socket.h>

#include "base/text.h"
#include "build-info.h"

#define HEADERS_SIZE_MAX ((size_t)1024 * 1024)

DEFINE_AUTO(CURL, curl_easy_cleanup)
DEFINE_AUTO(struct curl_slist, curl_slist_free_all)

typedef struct Transfer {
	const Request *request;
	CURL *curl;
	Response response;
	usec_t started;
	bool resolved;    /* libcurl got as far as asking for a socket */
	int socket_error; /* why it got none */
	size_t headers_size;
	char *location;
	usec_t answered_at; /* the end of the final headers */
	bool enough;        /* we ended it ourselves, having all that we need */
} Transfer;

void response_clear(Response *response) {
	buffer_clear(&response->body);
}

static void transfer_clear(Transfer *transfer) {
	response_clear(&transfer->response);
	free(transfer->location);
}
DEFINE_AUTO_CLEAR(Transfer, transfer_clear)

static bool is_redirected(const Transfer *transfer) {
	int status = transfer->response.status;

	return transfer->request->follow_redirects && !is_empty(transfer->location) &&
	       ((status >= 301 && status <= 303) || status == 307 || status == 308);
}

static curl_socket_t on_open_socket(void *userdata, curlsocktype purpose, struct curl_sockaddr *address) {
	Transfer *transfer = userdata;

	if (!transfer->resolved)
		transfer->response.peer.lookup_time = clock_now() - transfer->started;
	transfer->resolved = true;

	int fd = socket(address->family, address->socktype | SOCK_CLOEXEC, address->protocol);
	if (fd < 0 && errno != EAFNOSUPPORT)
		transfer->socket_error = -errno;
	return fd < 0 ? CURL_SOCKET_BAD : fd;
}

static void end_headers(Transfer *transfer) {
	const Request *request = transfer->request;
	long status = 0;

	curl_easy_getinfo(transfer->curl, CURLINFO_RESPONSE_CODE, &status);
	/* An interim answer: the real one follows. */
	if (status < 200 && status != 101) {
		replace_string(&transfer->location, NULL);
		return;
	}
	transfer->response.status = (int)status;
	transfer->answered_at = clock_now();
	transfer->enough = is_redirected(transfer) || !request->wants_body((int)status, request->userdata);
}

static size_t on_header(char *data, size_t one, size_t size, void *userdata) {
	Transfer *transfer = userdata;
	AUTO_FREE char *copy = xstrndup(data, size);
	char *line = text_trim(copy);

	transfer->headers_size += size;
	if (transfer->headers_size > HEADERS_SIZE_MAX)
		return 0;
	if (transfer->answered_at)
		return size; /* a trailer */

	if (data[0] == '\r' || data[0] == '\n')
		end_headers(transfer);
	else if (strncasecmp(line, "location:", strlen("location:")) == 0 && !transfer->location)
		transfer->location = xstrdup(text_trim(line + strlen("location:")));
	return transfer->enough ? 0 : size;
}

static size_t on_body(char *data, size_t one, size_t size, void *userdata) {
	Transfer *transfer = userdata;
	Buffer *body = &transfer->response.body;

	buffer_append(body, data, MIN(size, FETCH_BODY_MAX - body->size));
	transfer->enough = body->size == FETCH_BODY_MAX;
	return transfer->enough ? 0 : size;
}

static void add_header(struct curl_slist **list, const char *line) {
	*list = curl_slist_append(*list, line);
	if (!*list)
		out_of_memory();
}

static bool has_header(const Request *request, const char *name) {
	FOR_EACH (header, request->headers)
		if (strcasecmp(header->name, name) == 0)
			return true;
	return false;
}

/* To libcurl, "Name:" means "leave yours out", and "Name;" is an empty value. */
static struct curl_slist *list_headers(const Request *request) {
	struct curl_slist *list = NULL;

	FOR_EACH (header, request->headers) {
		AUTO_FREE char *line = *header->value ? xformat("%s: %s", header->name, header->value)
						      : xformat("%s;", header->name);
		add_header(&list, line);
	}
	if (!has_header(request, "Content-Type")) {
		AUTO_FREE char *line = xformat("Content-Type: %s", request->content_type ?: "");
		add_header(&list, line);
	}
	if (!has_header(request, "Expect"))
		add_header(&list, "Expect:");
	return list;
}

static bool has_credentials(const Request *request) {
	static const char *const marks[] = { "auth", "cookie", "key", "password", "secret", "token" };

	FOR_EACH (header, request->headers)
		for (size_t i = 0; i < COUNT(marks); i++)
			if (strcasestr(header->name, marks[i]))
				return true;
	return request->url.user;
}

/* Those that the probe must not go ahead without. */
static CURLcode set_limits(CURL *curl, usec_t deadline) {
	/* A timeout of 0 would be none at all. */
	long timeout = MAX(clock_msec_until(deadline), 1);

	return curl_easy_setopt(curl, CURLOPT_PROTOCOLS_STR, "http,https")
		?: curl_easy_setopt(curl, CURLOPT_PROXY, "")
		?: curl_easy_setopt(curl, CURLOPT_SSLVERSION, (long)CURL_SSLVERSION_TLSv1_2)
		?: curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L)
		?: curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT_MS, timeout)
		?: curl_easy_setopt(curl, CURLOPT_TIMEOUT_MS, timeout);
}

static void set_request(CURL *curl, const Request *request) {
	const char *method = request->method;

	curl_easy_setopt(curl, CURLOPT_URL, request->url.text);
	curl_easy_setopt(curl, CURLOPT_USERNAME, request->url.user);
	curl_easy_setopt(curl, CURLOPT_PASSWORD, request->url.password);
	curl_easy_setopt(curl, CURLOPT_USERAGENT, "sermo/" SERMO_VERSION);
	curl_easy_setopt(curl, CURLOPT_CUSTOMREQUEST, method);
	/* Some servers refuse these methods unless there is a length, even one of 0. */
	if (request->body || streq(method, "POST") || streq(method, "PUT") || streq(method, "PATCH"))
		curl_easy_setopt(curl, CURLOPT_POSTFIELDS, request->body ?: "");
	else if (streq(method, "HEAD"))
		curl_easy_setopt(curl, CURLOPT_NOBODY, 1L);
}

static void set_callbacks(CURL *curl, Transfer *transfer) {
	curl_easy_setopt(curl, CURLOPT_OPENSOCKETFUNCTION, on_open_socket);
	curl_easy_setopt(curl, CURLOPT_OPENSOCKETDATA, transfer);
	curl_easy_setopt(curl, CURLOPT_HEADERFUNCTION, on_header);
	curl_easy_setopt(curl, CURLOPT_HEADERDATA, transfer);
	curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, on_body);
	curl_easy_setopt(curl, CURLOPT_WRITEDATA, transfer);
}

/* The errno that tells why the connection failed, or 0 if the fault lies elsewhere. */
static int transport_error(const Transfer *transfer, CURLcode code) {
	long cause = 0;

	curl_easy_getinfo(transfer->curl, CURLINFO_OS_ERRNO, &cause);
	if (transfer->headers_size > HEADERS_SIZE_MAX)
		return -EMSGSIZE;
	switch (code) {
	case CURLE_OPERATION_TIMEDOUT:
		return -ETIMEDOUT;
	case CURLE_COULDNT_CONNECT:
		return transfer->socket_error ?: (int)-cause ?: -EAFNOSUPPORT;
	case CURLE_SEND_ERROR:
	case CURLE_RECV_ERROR:
		return cause == ECONNRESET || cause == EPIPE ? (int)-cause : 0;
	case CURLE_OK: /* the headers never ended */
	case CURLE_GOT_NOTHING:
	case CURLE_PARTIAL_FILE:
		return -EPIPE;
	default:
		return 0;
	}
}

/* libcurl's detailed error text can quote the URL and the server, so it is never asked for. */
static void conclude_failure(const Transfer *transfer, CURLcode code, CheckResult *result) {
	const Peer *peer = &transfer->response.peer;
	int cause = transport_error(transfer, code);

	if (code == CURLE_COULDNT_RESOLVE_HOST)
		peer_conclude_unresolved(peer, NULL, result);
	else if (code == CURLE_OPERATION_TIMEDOUT && !transfer->resolved)
		peer_conclude_unresolved(peer, "the lookup is too slow", result);
	else if (!transfer->resolved || code == CURLE_SSL_CACERT_BADFILE)
		check_conclude(result, CHECK_UNAVAILABLE, "cannot probe %s: %s", peer->name,
			       curl_easy_strerror(code));
	else if (cause < 0)
		peer_conclude(peer, cause, result);
	else if (code == CURLE_PEER_FAILED_VERIFICATION)
		check_conclude(result, CHECK_NOT_OK,
			       "the certificate of %s is untrusted, expired or for another name", peer->name);
	else if (code == CURLE_SSL_CONNECT_ERROR)
		check_conclude(result, CHECK_NOT_OK, "TLS handshake with %s failed", peer->name);
	else
		check_conclude(result, CHECK_NOT_OK, "the answer from %s is not valid HTTP", peer->name);
}

static const char *protocol_name(CURL *curl) {
	long version = 0;

	curl_easy_getinfo(curl, CURLINFO_HTTP_VERSION, &version);
	if (version == CURL_HTTP_VERSION_1_0)
		return "HTTP/1.0";
	return version == CURL_HTTP_VERSION_2_0 ? "HTTP/2" : "HTTP/1.1";
}

/* Not before a worker needs it: it loads the TLS library's configuration. */
static CURL *new_handle(void) {
	static bool initialised;

	if (!initialised && curl_global_init(CURL_GLOBAL_DEFAULT) != CURLE_OK)
		return NULL;
	initialised = true;
	return curl_easy_init();
}

static int transfer_run(Transfer *transfer, const CheckContext *context, CheckResult *result) {
	const Request *request = transfer->request;
	AUTO(curl_slist_free_all) struct curl_slist *headers = list_headers(request);
	AUTO(curl_easy_cleanup) CURL *curl = new_handle();

	if (!curl || set_limits(curl, context->deadline) != CURLE_OK) {
		check_conclude(result, CHECK_UNAVAILABLE, "cannot set up libcurl");
		return -ENOTSUP;
	}
	set_request(curl, request);
	set_callbacks(curl, transfer);
	curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers);

	transfer->curl = curl;
	transfer->started = clock_now();
	transfer->response.peer = peer_make(request->url.host, request->url.port, context);
	CURLcode code = curl_easy_perform(curl);
	if (!transfer->enough && (code != CURLE_OK || !transfer->answered_at)) {
		conclude_failure(transfer, code, result);
		return -EIO;
	}
	transfer->response.protocol = protocol_name(curl);
	transfer->response.sent_credentials = has_credentials(request);
	return 0;
}

static void drop_body(Arena *arena, Request *request) {
	Pairs kept = {};

	FOR_EACH (header, request->headers)
		if (strncasecmp(header->name, "Content-", strlen("Content-")) != 0)
			*ARENA_PUSH(arena, kept) = *header;
	request->headers = kept;
	request->body = NULL;
	request->content_type = NULL;
	if (!streq(request->method, "HEAD"))
		request->method = "GET";
}

/* Turns `request` into the one that the redirect asks for. */
static int redirect(Arena *arena, const Transfer *transfer, Request *request, CheckResult *result) {
	Url next;

	int r = url_parse(arena, &request->url, transfer->location, &next, NULL);
	if (r < 0) {
		check_conclude(result, CHECK_NOT_OK, "%s redirects to what is no http or https URL",
			       transfer->response.peer.name);
		return r;
	}

	/* Once dropped they stay so: a stranger must not choose where on our server they are used. */
	bool same_origin = url_same_origin(&request->url, &next);
	next.user = same_origin ? request->url.user : NULL;
	next.password = same_origin ? request->url.password : NULL;
	if (!same_origin)
		request->headers = (Pairs){};
	request->url = next;

	if (transfer->response.status <= 303)
		drop_body(arena, request);
	return 0;
}

int fetch(const Request *request, const CheckContext *context, Response *ret, CheckResult *result) {
	AUTO(arena_free) Arena *arena = arena_new();
	Request current = *request;
	usec_t started = clock_now();

	for (unsigned n_redirects = 0; n_redirects <= FETCH_REDIRECTS_MAX; n_redirects++) {
		AUTO(transfer_clear) Transfer transfer = { .request = &current };

		int r = transfer_run(&transfer, context, result);
		if (r < 0)
			return r;
		if (!is_redirected(&transfer)) {
			transfer.response.latency = transfer.answered_at - started;
			*ret = MOVE(transfer.response);
			return 0;
		}
		r = redirect(arena, &transfer, &current, result);
		if (r < 0)
			return r;
	}
	check_conclude(result, CHECK_NOT_OK, "more than %d redirects", FETCH_REDIRECTS_MAX);
	return -ELOOP;
}
