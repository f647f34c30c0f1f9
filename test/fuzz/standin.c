#include "standin.h"

#include <err.h>
#include <net/if.h>
#include <netinet/tcp.h>
#include <openssl/err.h>
#include <sched.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <sys/un.h>
#include <unistd.h>

#include "base/io.h"
#include "base/text.h"
#include "check/network/openssl.h"

static SSL_CTX *make_tls_context(void) {
	AUTO(EVP_PKEY_free) EVP_PKEY *key = EVP_EC_gen("P-256");
	AUTO(X509_free) X509 *certificate = X509_new();
	X509_NAME *name = X509_get_subject_name(certificate);
	SSL_CTX *context = SSL_CTX_new(TLS_server_method());

	X509_NAME_add_entry_by_txt(name, "CN", MBSTRING_ASC, (const uint8_t *)"localhost", -1, -1, 0);
	X509_set_issuer_name(certificate, name);
	X509_gmtime_adj(X509_getm_notBefore(certificate), -DAY / SECOND);
	X509_gmtime_adj(X509_getm_notAfter(certificate), 365 * DAY / SECOND);
	X509_set_pubkey(certificate, key);
	if (!X509_sign(certificate, key, EVP_sha256()) || !SSL_CTX_use_certificate(context, certificate) ||
	    !SSL_CTX_use_PrivateKey(context, key))
		errx(EXIT_FAILURE, "cannot make a certificate");
	SSL_CTX_set_num_tickets(context, 0);
	SSL_CTX_set_mode(context, SSL_MODE_ACCEPT_MOVING_WRITE_BUFFER);
	return context;
}

/* Of the stand-in for raw sockets, while there is one. */
static struct sockaddr_un raw_address;

/* Like a raw socket, this one keeps packets apart. It ignores where they are addressed to. */
int __real_socket(int family, int type, int protocol);
int __wrap_socket(int family, int type, int protocol);
int __wrap_socket(int family, int type, int protocol) {
	int flags = type & (SOCK_CLOEXEC | SOCK_NONBLOCK);

	if (!*raw_address.sun_path || family != AF_INET || type != (SOCK_RAW | flags))
		return __real_socket(family, type, protocol);

	int fd = __real_socket(AF_UNIX, SOCK_SEQPACKET | flags, 0);
	if (fd < 0 || connect(fd, (struct sockaddr *)&raw_address, sizeof raw_address) < 0)
		err(EXIT_FAILURE, "cannot reach the stand-in");
	return fd;
}

static int bind_to_path(int fd, const char *path, PeerKind kind) {
	struct sockaddr_un address = { .sun_family = AF_UNIX };

	text_copy(address.sun_path, sizeof address.sun_path, path);
	if (kind == PEER_RAW)
		raw_address = address;
	return bind(fd, (struct sockaddr *)&address, sizeof address);
}

static int bind_to_loopback(int fd, int *ret_port) {
	struct sockaddr_in address = { .sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK) };

	if (bind(fd, (struct sockaddr *)&address, sizeof address) < 0 ||
	    getsockname(fd, (struct sockaddr *)&address, &(socklen_t){ sizeof address }) < 0)
		return -1;
	*ret_port = ntohs(address.sin_port);
	return 0;
}

Standin standin_open(PeerKind kind, const char *path) {
	bool has_path = kind == PEER_UNIX || kind == PEER_RAW;
	int connected_type = kind == PEER_RAW ? SOCK_SEQPACKET : SOCK_STREAM;
	int type = kind == PEER_UDP ? SOCK_DGRAM : connected_type;
	int fd = socket(has_path ? AF_UNIX : AF_INET, type | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
	Standin standin = { .kind = kind, .listener = fd, .fd = -1 };

	int r = has_path ? bind_to_path(fd, path, kind) : bind_to_loopback(fd, &standin.port);
	if (r < 0 || (type != SOCK_DGRAM && listen(fd, SOMAXCONN) < 0))
		err(EXIT_FAILURE, "cannot listen");
	if (kind == PEER_TLS)
		standin.tls = make_tls_context();
	/* As a worker does. */
	signal(SIGPIPE, SIG_IGN);
	return standin;
}

static void drop_connection(Standin *standin) {
	/* A reset leaves nothing behind that would use up the ports of a long run. */
	const struct linger reset = { .l_onoff = 1 };

	SSL_free(MOVE(standin->session));
	if (standin->fd >= 0)
		setsockopt(standin->fd, SOL_SOCKET, SO_LINGER, &reset, sizeof reset);
	fd_close(&standin->fd);
	standin->has_hung_up = false;
}

void standin_close(Standin *standin) {
	drop_connection(standin);
	fd_close(&standin->listener);
	SSL_CTX_free(MOVE(standin->tls));
	if (standin->kind == PEER_RAW)
		raw_address = (struct sockaddr_un){};
}

static bool attend_to_datagrams(Standin *standin) {
	char ignored;

	while (recvfrom(standin->listener, &ignored, 1, 0, (struct sockaddr *)&standin->sender,
			&(socklen_t){ sizeof standin->sender }) >= 0)
		continue;
	return standin->sender.sin_port != 0;
}

static void accept_latest(Standin *standin) {
	for (int fd; (fd = accept4(standin->listener, NULL, NULL, SOCK_NONBLOCK | SOCK_CLOEXEC)) >= 0;) {
		drop_connection(standin);
		standin->fd = fd;
		setsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &(int){ 1 }, sizeof(int));
		if (standin->tls) {
			standin->session = SSL_new(standin->tls);
			SSL_set_fd(standin->session, fd);
		}
	}
}

bool standin_attend(Standin *standin) {
	char ignored[4096];

	if (standin->kind == PEER_UDP)
		return attend_to_datagrams(standin);
	accept_latest(standin);
	if (standin->fd < 0 || standin->has_hung_up)
		return false;
	if (standin->session && !SSL_is_init_finished(standin->session)) {
		int r = SSL_accept(standin->session);

		/* The check shares this thread's queue of errors. */
		ERR_clear_error();
		if (r <= 0)
			return false;
	}
	while (recv(standin->fd, ignored, sizeof ignored, 0) > 0)
		continue;
	return true;
}

void standin_send(Standin *standin, const void *data, size_t size) {
	if (standin->kind == PEER_UDP) {
		sendto(standin->listener, data, size, 0, (struct sockaddr *)&standin->sender,
		       sizeof standin->sender);
	} else if (standin->session) {
		SSL_write(standin->session, data, (int)size);
		ERR_clear_error();
	} else {
		send(standin->fd, data, size, MSG_NOSIGNAL);
	}
}

void standin_hang_up(Standin *standin) {
	if (standin->fd < 0 || standin_sends_packets(standin))
		return;
	if (standin->session) {
		SSL_shutdown(standin->session);
		ERR_clear_error();
	}
	shutdown(standin->fd, SHUT_WR);
	standin->has_hung_up = true;
}

void standin_reset(Standin *standin) {
	standin_attend(standin);
	drop_connection(standin);
	standin->sender.sin_port = 0;
}

bool network_isolate(void) {
	struct ifreq loopback = { .ifr_name = "lo", .ifr_flags = IFF_UP };

	if (unshare(CLONE_NEWNET) < 0)
		return false;

	AUTO_CLOSE int fd = socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0);
	if (ioctl(fd, SIOCSIFFLAGS, &loopback) < 0)
		err(EXIT_FAILURE, "cannot bring loopback up");
	return true;
}
