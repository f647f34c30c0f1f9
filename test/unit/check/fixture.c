#include "fixture.h"

#include <dlfcn.h>
#include <inttypes.h>
#include <linux/capability.h>
#include <netdb.h>
#include <poll.h>
#include <pthread.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/io.h"

static void destroy_result(void *result) {
	check_result_clear(result);
	free(result);
}

const CheckResult *run_check_in(const CheckContext *context, const char *yaml) {
	CheckResult *result = NEW(CheckResult);
	Check check;

	arena_adopt(test_arena(), result, destroy_result);
	cr_assert(check_parse(test_parser(), test_yaml(yaml), "probe", &check), "%s: %s", yaml,
		  test_errors());
	check.timeout = check.timeout ?: 20 * SECOND;
	check_execute(&check, context, result);
	return result;
}

const CheckResult *run_check(const char *yaml) {
	return run_check_in(&(CheckContext){ .service = "web", .asked_at = clock_now() }, yaml);
}

void expect_result(const char *label, const CheckResult *result, CheckStatus status, const char *message) {
	cr_expect(result->status == status && strstr(result->message, message),
		  "%.200s: got %d '%s', expected %d '%s'", label, result->status, result->message, status,
		  message);
}

const char *datum_text(const CheckResult *result, const char *name) {
	const Datum *datum = check_find_datum(result, name);

	if (!datum)
		return "(absent)";
	if (datum->kind == DATUM_REAL)
		return FORMAT("%.15g", datum->real);
	return datum->text ?: FORMAT("%" PRIi64, datum->integer);
}

void expect_rejections(const char *common, const Rejection *rows, size_t n_rows) {
	for (size_t i = 0; i < n_rows; i++) {
		const char *yaml = FORMAT("{%s, %s}", common, rows[i].keys);
		Check check;

		cr_expect_not(check_parse(test_parser(), test_yaml(yaml), "probe", &check), "%s", yaml);
		expect_contains(test_errors(), rows[i].error);
	}
}

void obey_permissions(void) {
	struct __user_cap_header_struct header = { .version = _LINUX_CAPABILITY_VERSION_3 };
	struct __user_cap_data_struct sets[_LINUX_CAPABILITY_U32S_3] = {};

	cr_assert_eq(syscall(SYS_capget, &header, sets), 0);
	sets[0].effective &= ~(CAP_TO_MASK(CAP_DAC_OVERRIDE) | CAP_TO_MASK(CAP_DAC_READ_SEARCH));
	cr_assert_eq(syscall(SYS_capset, &header, sets), 0);
}

void exhaust_descriptors(bool exhausted) {
	struct rlimit limit;

	getrlimit(RLIMIT_NOFILE, &limit);
	/* Not 0, because poll() takes no more descriptors than this. */
	limit.rlim_cur = exhausted ? 3 : limit.rlim_max;
	setrlimit(RLIMIT_NOFILE, &limit);
}

/* Stands in for the C library's, for libcurl too. */
int getaddrinfo(const char *name, const char *service, const struct addrinfo *hints, struct addrinfo **ret) {
	__typeof__(getaddrinfo) *real = dlsym(RTLD_NEXT, "getaddrinfo");
	const struct addrinfo numeric = { .ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICHOST };

	if (streq(name, "both.test"))
		return real("::1", service, &numeric, ret)
			       ?: real("127.0.0.1", service, &numeric, &(*ret)->ai_next);
	if (streq(name, "slow.test")) {
		poll(NULL, 0, SLOW_LOOKUP / MSEC);
		name = "127.0.0.1";
	}
	return real(name, service, &numeric, ret);
}

static int bind_loopback(int *ret_port) {
	struct sockaddr_in address = { .sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK) };
	int fd = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);

	cr_assert_eq(bind(fd, (struct sockaddr *)&address, sizeof address), 0);
	cr_assert_eq(getsockname(fd, (struct sockaddr *)&address, &(socklen_t){ sizeof address }), 0);
	*ret_port = ntohs(address.sin_port);
	return fd;
}

int closed_port(void) {
	int port;

	bind_loopback(&port);
	return port;
}

int silent_port(void) {
	int port;

	cr_assert_eq(listen(bind_loopback(&port), 16), 0);
	return port;
}

int clogged_port(void) {
	struct sockaddr_in address;
	int port;
	int fd = bind_loopback(&port);

	cr_assert_eq(listen(fd, 0), 0);
	cr_assert_eq(getsockname(fd, (struct sockaddr *)&address, &(socklen_t){ sizeof address }), 0);
	cr_assert_eq(connect(socket(AF_INET, SOCK_STREAM, 0), (struct sockaddr *)&address, sizeof address),
		     0);
	cr_assert_eq(poll(&(struct pollfd){ .fd = fd, .events = POLLIN }, 1, -1), 1);
	return port;
}

struct Server {
	ServerKind kind;
	int listener;
	int port;
	pthread_t thread;
	Strings replies;
	pthread_mutex_t lock; /* of `requests` */
	Strings requests;
};

static bool is_whole_http(const Buffer *request) {
	const char *end = strstr(request->data, "\r\n\r\n");
	const char *length = strcasestr(request->data, "\nContent-Length:");

	return end && strlen(end + 4) >= (length ? strtoul(strchr(length, ':') + 1, NULL, 10) : 0);
}

static void receive_request(Server *server, int fd) {
	AUTO(buffer_clear) Buffer request = {};
	char chunk[4096];

	for (ssize_t size; (size = recv(fd, chunk, sizeof chunk, 0)) > 0;) {
		buffer_append(&request, chunk, size);
		if (server->kind != SERVER_HTTP || is_whole_http(&request))
			break;
	}
	pthread_mutex_lock(&server->lock);
	strings_add(&server->requests, buffer_text(&request));
	pthread_mutex_unlock(&server->lock);
}

static void answer(Server *server, int fd, const char *reply) {
	char ignored[4096];

	if (after_prefix(reply, UNASKED))
		reply++;
	else
		receive_request(server, fd);
	send(fd, reply, strcspn(reply, HANG), MSG_NOSIGNAL);
	while (ends_with(reply, HANG) && recv(fd, ignored, sizeof ignored, 0) > 0)
		continue;
}

static void *serve(void *userdata) {
	Server *server = userdata;
	AUTO_CLOSE int fd = -1;

	FOR_EACH (reply, server->replies) {
		if (fd < 0)
			fd = accept4(server->listener, NULL, NULL, SOCK_CLOEXEC);
		if (fd < 0)
			break;
		answer(server, fd, *reply);
		if (server->kind == SERVER_HTTP)
			fd_close(&fd);
	}
	return NULL;
}

static void server_free(void *userdata) {
	Server *server = userdata;

	shutdown(server->listener, SHUT_RDWR);
	pthread_join(server->thread, NULL);
	fd_close(&server->listener);
	strings_clear(&server->replies);
	strings_clear(&server->requests);
	free(server);
}

Server *server_start(ServerKind kind, const char *const *replies) {
	Server *server = NEW(Server);

	*server = (Server){ .kind = kind, .lock = PTHREAD_MUTEX_INITIALIZER };
	for (; *replies; replies++)
		strings_add(&server->replies, *replies);
	server->listener = bind_loopback(&server->port);
	cr_assert_eq(listen(server->listener, 16), 0);
	cr_assert_eq(pthread_create(&server->thread, NULL, serve, server), 0);
	arena_adopt(test_arena(), server, server_free);
	return server;
}

int server_port(const Server *server) {
	return server->port;
}

const char *server_request(Server *server, size_t index) {
	pthread_mutex_lock(&server->lock);
	const char *request = index < server->requests.count ? server->requests.items[index] : "";
	pthread_mutex_unlock(&server->lock);
	return request;
}
