#include "check/network/transfer.h"

#include <curl/curl.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/text.h"
#include "check/network/curl-list.h"
#include "check/network/dial.h"
#include "check/network/handover.h"
#include "check/network/header.h"

/* Before this version, asking for HTTP/3 never fell back to TCP. */
#if CURL_AT_LEAST_VERSION(7, 88, 0)
#define HTTP3_ONLY CURL_HTTP_VERSION_3ONLY
#else
#define HTTP3_ONLY CURL_HTTP_VERSION_3
#endif

#define HEADERS_SIZE_MAX ((size_t)1024 * 1024)
#define POLL_MSEC 1000

typedef struct Transfer {
	const Request *request;
	CURLM *multi;
	CURL *curl;
	Response response;
	usec_t started;
	bool resolved;    /* libcurl got as far as asking for a socket */
	int socket_error; /* why it got none */
	size_t headers_size;
	Handover handover;
	struct curl_slist *headers;
	struct curl_slist *detours;
	int alert;
	usec_t answered_at; /* the end of the final headers */
	bool enough;        /* we ended it ourselves, having all that we need */
} Transfer;

/*
 * Making a multi handle takes a fifth of a local request, and one that never spoke TLS has nothing to
 * remember. An easy handle is never used twice: libcurl 7.88 would append a folded first header to the freed
 * last one of the answer before.
 */
static struct {
	CURLM *multi;
	pid_t owner; /* a child has lost its descriptors */
} spare;

static bool is_plain(const Request *request) {
	return !url_uses_tls(&request->url) && !request->proxy && !request->socket;
}

static void release_handles(Transfer *transfer) {
	curl_easy_cleanup(transfer->curl);
	if (transfer->answered_at && is_plain(transfer->request)) {
		spare.multi = transfer->multi;
		spare.owner = getpid();
	} else if (transfer->multi) {
		curl_multi_cleanup(transfer->multi);
	}
}

static void transfer_clear(Transfer *transfer) {
	release_handles(transfer);
	response_clear(&transfer->response);
	curl_slist_free_all(transfer->headers);
	curl_slist_free_all(transfer->detours);
	handover_clear(&transfer->handover);
}
DEFINE_AUTO_CLEAR(Transfer, transfer_clear)

bool transfer_is_redirected(const Request *request, const Response *response) {
	int status = response->status;

	return request->follow_redirects && !is_empty(response_header(response, "Location")) &&
	       ((status >= 301 && status <= 303) || status == 307 || status == 308);
}

static curl_socket_t on_open_socket(void *userdata, curlsocktype purpose, struct curl_sockaddr *address) {
	Transfer *transfer = userdata;

	if (!transfer->resolved)
		transfer->response.peer.lookup_time = clock_now() - transfer->started;
	transfer->resolved = true;

	if (transfer->request->socket)
		return handover_lend(&transfer->handover);
	int fd = socket_open(address->family, address->socktype, transfer->request->device);
	if (fd < 0 && fd != -EAFNOSUPPORT)
		transfer->socket_error = fd;
	return fd < 0 ? CURL_SOCKET_BAD : fd;
}

static CURLcode on_handshake(CURL *curl, void *settings, void *userdata) {
	Transfer *transfer = userdata;

	if (after_prefix(curl_version_info(CURLVERSION_NOW)->ssl_version, "OpenSSL/"))
		tls_note_alert(settings, &transfer->alert);
	return !transfer->request->socket || handover_swap(&transfer->handover) ? CURLE_OK
										: CURLE_FAILED_INIT;
}

static Chain *get_chain(const Transfer *transfer) {
	const struct curl_tlssessioninfo *session = NULL;

	curl_easy_getinfo(transfer->curl, CURLINFO_TLS_SSL_PTR, &session);
	if (!session || session->backend != CURLSSLBACKEND_OPENSSL || !session->internals)
		return NULL;
	return tls_chain(session->internals);
}

static void end_headers(Transfer *transfer) {
	const Request *request = transfer->request;
	long status = 0;

	curl_easy_getinfo(transfer->curl, CURLINFO_RESPONSE_CODE, &status);
	if (status_is_interim(status)) {
		strings_clear(&transfer->response.headers);
		return;
	}
	transfer->response.status = (int)status;
	transfer->answered_at = clock_now();
	transfer->response.chain = get_chain(transfer);
	transfer->enough = transfer_is_redirected(request, &transfer->response) ||
			   (request->wants_body && !request->wants_body((int)status, request->userdata));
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
	else
		strings_add(&transfer->response.headers, line);
	return transfer->enough ? 0 : size;
}

static size_t on_body(char *data, size_t one, size_t size, void *userdata) {
	Transfer *transfer = userdata;
	Buffer *body = &transfer->response.body;

	buffer_append(body, data, MIN(size, FETCH_BODY_MAX - body->size));
	transfer->enough = body->size == FETCH_BODY_MAX;
	return transfer->enough ? 0 : size;
}

static bool is_renamed(const Request *request) {
	return request->tls.server_name && url_uses_tls(&request->url);
}

/* Some servers refuse these methods unless there is a length, even one of 0. */
static bool sends_body(const Request *request) {
	const char *method = request->method;

	return request->body || streq(method, "POST") || streq(method, "PUT") || streq(method, "PATCH");
}

static struct curl_slist *list_headers(const Request *request) {
	struct curl_slist *list = curl_list_of_headers(&request->headers);

	/* In place of those that libcurl would add to a body. */
	if (sends_body(request) && !headers_have(&request->headers, "Content-Type")) {
		AUTO_FREE char *line = xformat("Content-Type: %s", request->content_type ?: "");
		curl_list_add(&list, line);
	}
	if (sends_body(request) && !headers_have(&request->headers, "Expect"))
		curl_list_add(&list, "Expect:");
	/* libcurl would take it from the URL, where the name for TLS now stands. */
	if (is_renamed(request) && !headers_have(&request->headers, "Host")) {
		AUTO_FREE char *authority = url_authority(&request->url);
		AUTO_FREE char *line = xformat("Host: %s", authority);
		curl_list_add(&list, line);
	}
	return list;
}

/* Those that the probe must not go ahead without. */
static CURLcode set_limits(CURL *curl, usec_t deadline) {
	/* A timeout of 0 would be none at all. */
	long timeout = MAX(clock_msec_until(deadline), 1);

	return curl_easy_setopt(curl, CURLOPT_PROTOCOLS_STR, "http,https")
		?: curl_easy_setopt(curl, CURLOPT_NOPROXY, "")
		?: curl_easy_setopt(curl, CURLOPT_SSLVERSION, (long)CURL_SSLVERSION_TLSv1_2)
		?: curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L)
		?: curl_easy_setopt(curl, CURLOPT_FRESH_CONNECT, 1L)
		?: curl_easy_setopt(curl, CURLOPT_DNS_CACHE_TIMEOUT, 0L)
		?: curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT_MS, timeout)
		?: curl_easy_setopt(curl, CURLOPT_TIMEOUT_MS, timeout);
}

static void set_request(CURL *curl, const Request *request) {
	const char *method = request->method;

	curl_easy_setopt(curl, CURLOPT_URL, request->url.text);
	curl_easy_setopt(curl, CURLOPT_USERNAME, request->url.user);
	curl_easy_setopt(curl, CURLOPT_PASSWORD, request->url.password);
	curl_easy_setopt(curl, CURLOPT_USERAGENT, header_user_agent);
	curl_easy_setopt(curl, CURLOPT_CUSTOMREQUEST, method);
	if (sends_body(request)) {
		curl_easy_setopt(curl, CURLOPT_POSTFIELDSIZE, request->body ? (long)request->body->size : 0L);
		curl_easy_setopt(curl, CURLOPT_POSTFIELDS, request->body ? buffer_text(request->body) : "");
	} else if (streq(method, "HEAD")) {
		curl_easy_setopt(curl, CURLOPT_NOBODY, 1L);
	}
}

static CURLcode set_route(CURL *curl, const Request *request) {
	const Url *proxy = request->proxy ?: &(Url){};
	AUTO_FREE char *address =
		request->proxy ? xformat("%s://%s:%d", proxy->scheme, proxy->host, (int)proxy->port)
			       : xstrdup("");
	long version = request->http3 ? HTTP3_ONLY : CURL_HTTP_VERSION_NONE;

	curl_easy_setopt(curl, CURLOPT_PROXYUSERNAME, proxy->user);
	curl_easy_setopt(curl, CURLOPT_PROXYPASSWORD, proxy->password);
	curl_easy_setopt(curl, CURLOPT_SUPPRESS_CONNECT_HEADERS, 1L);
	return curl_easy_setopt(curl, CURLOPT_PROXY, address)
		       ?: curl_easy_setopt(curl, CURLOPT_HTTP_VERSION, version);
}

/* libcurl takes the name for TLS from the URL alone, so it gets another URL and a detour to the real host. */
static CURLcode set_server_name(Transfer *transfer) {
	const Request *request = transfer->request;
	Peer named = peer_make(request->tls.server_name, request->url.port, NULL);
	AUTO_FREE char *url = xformat("https://%s%s", named.name, request->url.target);
	AUTO_FREE char *detour = xformat("::%s:%d", request->url.host, (int)request->url.port);

	curl_list_add(&transfer->detours, detour);
	return curl_easy_setopt(transfer->curl, CURLOPT_URL, url)
		       ?: curl_easy_setopt(transfer->curl, CURLOPT_CONNECT_TO, transfer->detours);
}

static CURLcode set_blob(CURL *curl, CURLoption option, const Buffer *content) {
	struct curl_blob blob = { content->data, content->size, CURL_BLOB_COPY };
	return content->size > 0 ? curl_easy_setopt(curl, option, &blob) : CURLE_OK;
}

static CURLcode set_tls(Transfer *transfer, const TlsFiles *files) {
	const Request *request = transfer->request;
	CURL *curl = transfer->curl;

	if (request->tls.mode == TLS_SKIP_VERIFY)
		curl_easy_setopt(curl, CURLOPT_SSL_VERIFYPEER, 0L);
	if (request->tls.mode == TLS_SKIP_VERIFY || request->tls.mode == TLS_VERIFY_CHAIN)
		curl_easy_setopt(curl, CURLOPT_SSL_VERIFYHOST, 0L);
	if (request->tls.ca_file) {
		curl_easy_setopt(curl, CURLOPT_CAPATH, NULL);
		curl_easy_setopt(curl, CURLOPT_PROXY_CAPATH, NULL);
	}
	/* Or OpenSSL would ask for it on a terminal. */
	curl_easy_setopt(curl, CURLOPT_KEYPASSWD, "");
	return set_blob(curl, CURLOPT_CAINFO_BLOB, &files->authorities)
		?: set_blob(curl, CURLOPT_PROXY_CAINFO_BLOB, &files->authorities)
		?: set_blob(curl, CURLOPT_SSLCERT_BLOB, &files->certificate)
		?: set_blob(curl, CURLOPT_SSLKEY_BLOB, &files->key)
		?: is_renamed(request) ? set_server_name(transfer) : CURLE_OK;
}

static void set_callbacks(CURL *curl, Transfer *transfer) {
	curl_easy_setopt(curl, CURLOPT_OPENSOCKETFUNCTION, on_open_socket);
	curl_easy_setopt(curl, CURLOPT_OPENSOCKETDATA, transfer);
	curl_easy_setopt(curl, CURLOPT_SSL_CTX_FUNCTION, on_handshake);
	curl_easy_setopt(curl, CURLOPT_SSL_CTX_DATA, transfer);
	/* After a failed write, libcurl reads the alert only as it closes the connection. */
	curl_easy_setopt(curl, CURLOPT_FORBID_REUSE, 1L);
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

int transfer_conclude_invalid(const Peer *peer, CheckResult *result) {
	check_conclude(result, CHECK_NOT_OK, "the answer from %s is not valid HTTP", peer->name);
	return -EBADMSG;
}

void transfer_conclude_proxy_login(const Url *proxy, CheckResult *result) {
	check_conclude(result, CHECK_UNAVAILABLE, "the proxy %s:%d %s", proxy->host, (int)proxy->port,
		       proxy->user ? "refused the credentials" : "demands a login");
}

/* Returns whether the proxy was where it ended, and has then concluded. */
static bool conclude_proxy_failure(const Transfer *transfer, CURLcode code, CheckResult *result) {
	const Url *url = transfer->request->proxy;
	Peer proxy = peer_make(url->host, url->port, transfer->response.peer.context);
	long status = 0;
	long socks = CURLPX_OK;

	curl_easy_getinfo(transfer->curl, CURLINFO_HTTP_CONNECTCODE, &status);
	curl_easy_getinfo(transfer->curl, CURLINFO_PROXY_ERROR, &socks);
	if (code == CURLE_COULDNT_RESOLVE_PROXY)
		peer_conclude_unresolved(&proxy, NULL, result);
	else if (socks == CURLPX_RESOLVE_HOST)
		peer_conclude_unresolved(&transfer->response.peer, NULL, result);
	else if (status == STATUS_PROXY_LOGIN || status == STATUS_LOGIN || socks == CURLPX_USER_REJECTED ||
		 socks == CURLPX_NO_AUTH)
		transfer_conclude_proxy_login(url, result);
	else if (status >= 300)
		check_conclude(result, CHECK_NOT_OK, "the proxy %s gives status %ld for %s", proxy.name,
			       status, transfer->response.peer.name);
	else if (code == CURLE_PROXY)
		check_conclude(result, CHECK_NOT_OK, "the proxy %s gives no connection to %s", proxy.name,
			       transfer->response.peer.name);
	else if (code == CURLE_COULDNT_CONNECT)
		peer_conclude(&proxy, transport_error(transfer, code), result);
	else
		return false;
	return true;
}

/* libcurl's detailed error text can quote the URL and the server, so it is never asked for. */
static void conclude_failure(const Transfer *transfer, CURLcode code, CheckResult *result) {
	const Peer *peer = &transfer->response.peer;
	int cause = transport_error(transfer, code);

	if (transfer->request->proxy && conclude_proxy_failure(transfer, code, result))
		return;
	if (tls_conclude_rejection(transfer->alert, peer, result))
		return;

	if (code == CURLE_COULDNT_RESOLVE_HOST)
		peer_conclude_unresolved(peer, NULL, result);
	else if (code == CURLE_OPERATION_TIMEDOUT && !transfer->resolved)
		peer_conclude_unresolved(peer, "the lookup is too slow", result);
	else if (!transfer->resolved || code == CURLE_FAILED_INIT || code == CURLE_SSL_CACERT_BADFILE ||
		 code == CURLE_SSL_CERTPROBLEM)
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
		transfer_conclude_invalid(peer, result);
}

static const char *protocol_name(CURL *curl) {
	long version = 0;

	curl_easy_getinfo(curl, CURLINFO_HTTP_VERSION, &version);
	if (version == CURL_HTTP_VERSION_1_0)
		return "HTTP/1.0";
	if (version == CURL_HTTP_VERSION_3)
		return "HTTP/3";
	return version == CURL_HTTP_VERSION_2_0 ? "HTTP/2" : "HTTP/1.1";
}

/* Not before a worker needs them: it loads the TLS library's configuration. */
static void make_handles(Transfer *transfer) {
	static bool initialised;

	if (!initialised && curl_global_init(CURL_GLOBAL_DEFAULT) != CURLE_OK)
		return;
	initialised = true;

	bool takes_spare = spare.multi && is_plain(transfer->request) && spare.owner == getpid();
	transfer->multi = takes_spare ? MOVE(spare.multi) : curl_multi_init();
	transfer->curl = transfer->multi ? curl_easy_init() : NULL;
}

bool transfer_has_http3(void) {
	return curl_version_info(CURLVERSION_NOW)->features & CURL_VERSION_HTTP3;
}

static int set_up(Transfer *transfer, const CheckContext *context, CheckResult *result) {
	const Request *request = transfer->request;
	AUTO(tls_files_clear) TlsFiles files = {};

	int r = tls_files_read(&request->tls, context, &files, result);
	if (r < 0)
		return r;
	make_handles(transfer);
	CURL *curl = transfer->curl;
	if (curl) {
		transfer->headers = list_headers(request);
		curl_easy_setopt(curl, CURLOPT_HTTPHEADER, transfer->headers);
		set_request(curl, request);
		set_callbacks(curl, transfer);
	}
	if (!curl || set_limits(curl, context->deadline) != CURLE_OK ||
	    set_route(curl, request) != CURLE_OK || set_tls(transfer, &files) != CURLE_OK) {
		check_conclude(result, CHECK_UNAVAILABLE, "cannot set up libcurl");
		return -ENOTSUP;
	}

	if (!request->socket)
		return 0;
	r = handover_start(&transfer->handover, curl, grant_take(context, &grant_stream, request->socket));
	return r < 0 ? peer_conclude(&transfer->response.peer, r, result) : 0;
}

/* The transfer's own timeout ends every wait. */
static CURLcode perform(const Transfer *transfer) {
	CURLM *multi = transfer->multi;
	int n_running = 0;
	int n_more;

	CURLMcode code =
		curl_multi_add_handle(multi, transfer->curl) ?: curl_multi_perform(multi, &n_running);
	while (code == CURLM_OK && n_running > 0)
		code = curl_multi_poll(multi, NULL, 0, POLL_MSEC, NULL)
			       ?: curl_multi_perform(multi, &n_running);

	const CURLMsg *ending = curl_multi_info_read(multi, &n_more);
	CURLcode result = ending ? ending->data.result : CURLE_FAILED_INIT;
	curl_multi_remove_handle(multi, transfer->curl);
	return result;
}

int transfer_run(const Request *request, const CheckContext *context, Response *ret, CheckResult *result) {
	const Endpoint endpoint = { .host = request->url.host,
				    .port = request->url.port,
				    .socket = request->socket };
	AUTO(transfer_clear)
	Transfer transfer = { .request = request,
			      .response.peer = endpoint_peer(&endpoint, context),
			      .handover = HANDOVER_NONE };

	int r = set_up(&transfer, context, result);
	if (r < 0)
		return r;
	transfer.started = clock_now();
	CURLcode code = perform(&transfer);
	if (!transfer.enough && (code != CURLE_OK || !transfer.answered_at)) {
		conclude_failure(&transfer, code, result);
		return -EIO;
	}

	transfer.response.protocol = protocol_name(transfer.curl);
	transfer.response.latency = transfer.answered_at - transfer.started;
	transfer.response.sent_credentials = request->url.user || headers_hold_credentials(&request->headers);
	*ret = MOVE(transfer.response);
	return 0;
}
