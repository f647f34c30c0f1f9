#include "check/network/tls.h"

#include <arpa/inet.h>
#include <openssl/err.h>
#include <openssl/ssl.h>
#include <poll.h>

#include "base/text.h"
#include "check/network/dial.h"
#include "check/network/openssl.h"

DEFINE_AUTO(SSL, SSL_free)
DEFINE_AUTO(SSL_CTX, SSL_CTX_free)
DEFINE_AUTO(X509_STORE_CTX, X509_STORE_CTX_free)

const char *const tls_words[] = { "false",  "true",    "skip-verify", "disable",     "required",
				  "prefer", "require", "verify-ca",   "verify-full", NULL };

static void parse_mode(Parser *parser, const Node *node, const Field *field, void *target) {
	Tls *tls = target;
	int truth = node_boolean(node);
	unsigned word = truth > 0;

	if (truth < 0)
		field_type_choice.parse(parser, node, &(Field){ .choices = tls_words }, &word);
	tls->written = tls_words[word];
	if (streq(tls->written, "false") || streq(tls->written, "disable"))
		tls->mode = TLS_OFF;
	else
		tls->mode = streq(tls->written, "skip-verify") ? TLS_SKIP_VERIFY : TLS_VERIFY;
}

const FieldType field_type_tls = { "boolean or choice", parse_mode };

void tls_validate(Parser *parser, const Node *node, const Tls *tls) {
	static const char *const keys[] = { "ca_file", "client_cert", "client_key", "server_name" };

	for (size_t i = 0; i < COUNT(keys) && tls->mode == TLS_OFF; i++)
		if (node_get(node, keys[i]))
			parser_error(parser, node_get(node, keys[i]), "this has no effect without TLS");
	if (tls->mode == TLS_SKIP_VERIFY && tls->ca_file)
		parser_error(parser, node_get(node, "ca_file"),
			     "this has no effect unless the server is verified");
	if (!tls->client_cert != !tls->client_key)
		parser_error(parser, node, "'client_cert' and 'client_key' go together");
}

void tls_ask_grants(Parser *parser, Check *check, const Tls *tls) {
	const char *const paths[] = { tls->ca_file, tls->client_cert, tls->client_key };

	for (size_t i = 0; i < COUNT(paths); i++)
		if (paths[i])
			check_ask_grant(parser, check, &grant_file, paths[i]);
}

void tls_files_clear(TlsFiles *files) {
	if (files->key.data)
		explicit_bzero(files->key.data, files->key.size);
	buffer_clear(&files->authorities);
	buffer_clear(&files->certificate);
	buffer_clear(&files->key);
}

/* Or OpenSSL would ask on a terminal. */
static char no_passphrase[] = "";

static BIO *reader_of(const Buffer *content) {
	return BIO_new_mem_buf(buffer_text(content), (int)content->size);
}

static X509 *next_certificate(BIO *reader) {
	return PEM_read_bio_X509_AUX(reader, NULL, NULL, no_passphrase);
}

static X509 *first_certificate(const Buffer *content) {
	AUTO(BIO_free) BIO *reader = reader_of(content);
	return next_certificate(reader);
}

static EVP_PKEY *first_key(const Buffer *content) {
	AUTO(BIO_free) BIO *reader = reader_of(content);
	return PEM_read_bio_PrivateKey(reader, NULL, NULL, no_passphrase);
}

static int read_one(const CheckContext *context, const char *path, Buffer *content, CheckResult *result) {
	int r = path ? grant_read_file(context, path, content) : 0;
	if (r < 0)
		check_conclude(result, CHECK_UNAVAILABLE, "cannot read %s: %s", path,
			       r == -EBADFD ? "it is no regular file" : errno_text(r));
	return r;
}

static int reject_file(const char *path, const char *problem, CheckResult *result) {
	check_conclude(result, CHECK_UNAVAILABLE, "%s %s", path, problem);
	return -EINVAL;
}

int tls_files_read(const Tls *tls, const CheckContext *context, TlsFiles *files, CheckResult *result) {
	int r = read_one(context, tls->ca_file, &files->authorities, result)
		?: read_one(context, tls->client_cert, &files->certificate, result)
		?: read_one(context, tls->client_key, &files->key, result);
	if (r < 0)
		return r;

	AUTO(X509_free) X509 *authority = tls->ca_file ? first_certificate(&files->authorities) : NULL;
	if (tls->ca_file && !authority)
		return reject_file(tls->ca_file, "holds no PEM certificate", result);
	if (!tls->client_cert)
		return 0;

	AUTO(X509_free) X509 *certificate = first_certificate(&files->certificate);
	AUTO(EVP_PKEY_free) EVP_PKEY *key = first_key(&files->key);
	if (!certificate)
		return reject_file(tls->client_cert, "holds no PEM certificate", result);
	if (!key)
		return reject_file(tls->client_key, "holds no PEM key without a passphrase", result);
	if (!X509_check_private_key(certificate, key))
		return reject_file(tls->client_key, "is not the key of the client certificate", result);
	return 0;
}

/*
 * Loading the system's bundle takes far longer than a handshake, and would count as the server's latency.
 * Its directory is read one root at a time, so the bundle is loaded only for a chain that needs it.
 */
static int verify_with_system_roots(X509_STORE_CTX *verification, void *settings) {
	AUTO(X509_STORE_CTX_free) X509_STORE_CTX *trial = X509_STORE_CTX_new();
	X509 *leaf = X509_STORE_CTX_get0_cert(verification);
	Chain *shown = X509_STORE_CTX_get0_untrusted(verification);

	if (!trial || !X509_STORE_CTX_init(trial, SSL_CTX_get_cert_store(settings), leaf, shown) ||
	    X509_verify_cert(trial) <= 0)
		SSL_CTX_set_default_verify_file(settings);
	ERR_clear_error();
	return X509_verify_cert(verification) > 0;
}

static bool set_authorities(SSL_CTX *settings, const Buffer *authorities) {
	AUTO(BIO_free) BIO *reader = reader_of(authorities);

	/* As for libcurl, what is trusted need not be a root. */
	X509_VERIFY_PARAM_set_flags(SSL_CTX_get0_param(settings), X509_V_FLAG_PARTIAL_CHAIN);
	if (authorities->size == 0) {
		SSL_CTX_set_cert_verify_callback(settings, verify_with_system_roots, settings);
		return SSL_CTX_set_default_verify_dir(settings);
	}
	for (;;) {
		AUTO(X509_free) X509 *authority = next_certificate(reader);
		if (!authority)
			return true;
		if (!X509_STORE_add_cert(SSL_CTX_get_cert_store(settings), authority))
			return false;
	}
}

static bool set_identity(SSL_CTX *settings, const TlsFiles *files) {
	AUTO(BIO_free) BIO *reader = reader_of(&files->certificate);
	AUTO(X509_free) X509 *own = next_certificate(reader);
	AUTO(EVP_PKEY_free) EVP_PKEY *key = first_key(&files->key);

	if (!SSL_CTX_use_certificate(settings, own) || !SSL_CTX_use_PrivateKey(settings, key))
		return false;
	for (;;) {
		AUTO(X509_free) X509 *issuer = next_certificate(reader);
		if (!issuer)
			return true;
		if (!SSL_CTX_add1_chain_cert(settings, issuer))
			return false;
	}
}

static bool set_name(SSL *session, TlsMode mode, const char *host) {
	/* Neither the zone of an address nor the last dot of a name is in a certificate. */
	AUTO_FREE char *name = xstrndup(host, strcspn(host, "%") - ends_with(host, "."));
	X509_VERIFY_PARAM *wanted = SSL_get0_param(session);
	struct in6_addr unused;

	if (inet_pton(AF_INET, name, &unused) > 0 || inet_pton(AF_INET6, name, &unused) > 0)
		return mode != TLS_VERIFY || X509_VERIFY_PARAM_set1_ip_asc(wanted, name);
	return SSL_set_tlsext_host_name(session, name) &&
	       (mode != TLS_VERIFY || X509_VERIFY_PARAM_set1_host(wanted, name, 0));
}

static SSL *new_session(const Tls *tls, const TlsFiles *files, const char *host, int fd) {
	AUTO(SSL_CTX_free) SSL_CTX *settings = SSL_CTX_new(TLS_client_method());

	if (!settings || !SSL_CTX_set_min_proto_version(settings, TLS1_2_VERSION) ||
	    (tls->mode != TLS_SKIP_VERIFY && !set_authorities(settings, &files->authorities)) ||
	    (tls->client_cert && !set_identity(settings, files)))
		return NULL;
	if (tls->mode != TLS_SKIP_VERIFY && !tls->is_lenient)
		SSL_CTX_set_verify(settings, SSL_VERIFY_PEER, NULL);
	SSL_CTX_set_options(settings, SSL_OP_IGNORE_UNEXPECTED_EOF | SSL_OP_NO_RENEGOTIATION);
	/* Or a server that sends nothing but tickets would keep one read going past the deadline. */
	SSL_CTX_clear_mode(settings, SSL_MODE_AUTO_RETRY);

	AUTO(SSL_free) SSL *session = SSL_new(settings);
	if (!session || !SSL_set_fd(session, fd) || !set_name(session, tls->mode, tls->server_name ?: host))
		return NULL;
	return MOVE(session);
}

/* Turns what an operation returned into its count, 0 at the end of the stream, or a negative errno. */
static ssize_t outcome(const SSL *session, int returned, short *events) {
	int cause = errno;

	switch (SSL_get_error(session, returned)) {
	case SSL_ERROR_NONE:
		return returned;
	case SSL_ERROR_ZERO_RETURN:
		return 0;
	case SSL_ERROR_WANT_READ:
		*events = POLLIN;
		return -EAGAIN;
	case SSL_ERROR_WANT_WRITE:
		*events = POLLOUT;
		return -EAGAIN;
	case SSL_ERROR_SYSCALL:
		return -cause;
	default:
		return -EPROTO;
	}
}

static void forget_errors(void) {
	ERR_clear_error();
	errno = 0;
}

ssize_t tls_send(SSL *session, const void *data, size_t size, short *events) {
	forget_errors();
	return outcome(session, SSL_write(session, data, (int)MIN(size, INT_MAX)), events) ?: -EPIPE;
}

ssize_t tls_receive(SSL *session, void *data, size_t size, short *events) {
	forget_errors();
	return outcome(session, SSL_read(session, data, (int)MIN(size, INT_MAX)), events);
}

static int shake_hands(SSL *session, int fd, usec_t deadline) {
	for (;;) {
		short events = 0;

		forget_errors();
		int r = (int)outcome(session, SSL_connect(session), &events);
		if (r != -EAGAIN)
			return r ?: -EPIPE;
		r = clock_now() < deadline ? socket_await(fd, events, deadline) : -ETIMEDOUT;
		if (r < 0)
			return r;
	}
}

int tls_start(const Tls *tls, const char *host, int fd, const Peer *peer, SSL **ret, CheckResult *result) {
	AUTO(tls_files_clear) TlsFiles files = {};

	int r = tls_files_read(tls, peer->context, &files, result);
	if (r < 0)
		return r;
	AUTO(SSL_free) SSL *session = new_session(tls, &files, host, fd);
	if (!session) {
		check_conclude(result, CHECK_UNAVAILABLE, "cannot set up TLS: %s",
			       ERR_reason_error_string(ERR_peek_last_error()) ?: "no reason given");
		return -ENOTSUP;
	}
	r = shake_hands(session, fd, peer->context->deadline);
	if (r < 0)
		return tls_conclude(session, peer, r, result);
	*ret = MOVE(session);
	return 0;
}

void tls_free(SSL *session) {
	/* Servers log an error for a session that just breaks off. */
	if (session && SSL_is_init_finished(session))
		SSL_shutdown(session);
	SSL_free(session);
}

static void on_progress(const SSL *session, int where, int value) {
	int *alert = SSL_CTX_get_app_data(SSL_get_SSL_CTX(session));

	if (where == SSL_CB_READ_ALERT && value >> 8 == SSL3_AL_FATAL)
		*alert = value & 0xff;
}

void tls_note_alert(void *settings, int *alert) {
	SSL_CTX_set_app_data(settings, alert);
	SSL_CTX_set_info_callback(settings, on_progress);
}

bool tls_conclude_rejection(int alert, const Peer *peer, CheckResult *result) {
	switch (alert) {
	case SSL_AD_CERTIFICATE_REQUIRED:
		check_conclude(result, CHECK_UNAVAILABLE, "%s demands a client certificate", peer->name);
		return true;
	case SSL_AD_ACCESS_DENIED:
	case SSL_AD_BAD_CERTIFICATE:
	case SSL_AD_CERTIFICATE_EXPIRED:
	case SSL_AD_CERTIFICATE_REVOKED:
	case SSL_AD_CERTIFICATE_UNKNOWN:
	case SSL_AD_UNKNOWN_CA:
	case SSL_AD_UNSUPPORTED_CERTIFICATE:
		check_conclude(result, CHECK_UNAVAILABLE, "%s refused the client certificate", peer->name);
		return true;
	default:
		return false;
	}
}

int tls_conclude(const SSL *session, const Peer *peer, int code, CheckResult *result) {
	unsigned long error = ERR_peek_last_error();
	const char *reason = ERR_reason_error_string(error) ?: "no reason given";

	if (code != -EPROTO)
		return peer_conclude(peer, code, result);
	if (ERR_GET_REASON(error) == SSL_R_CERTIFICATE_VERIFY_FAILED)
		check_conclude(result, CHECK_NOT_OK, "the certificate of %s is not trusted: %s", peer->name,
			       tls_distrust(session));
	else if (ERR_GET_REASON(error) == SSL_R_WRONG_VERSION_NUMBER)
		peer_conclude_garbled(peer, "TLS", result);
	else if (!tls_conclude_rejection(ERR_GET_REASON(error) - SSL_AD_REASON_OFFSET, peer, result))
		check_conclude(result, CHECK_NOT_OK, "TLS with %s failed: %s", peer->name, reason);
	return code;
}

const char *tls_distrust(const SSL *session) {
	long verdict = SSL_get_verify_result(session);
	return verdict == X509_V_OK ? NULL : X509_verify_cert_error_string(verdict);
}

Chain *tls_chain(const SSL *session) {
	X509 *leaf = SSL_get0_peer_certificate(session);

	if (!tls_distrust(session) && SSL_get0_verified_chain(session))
		return X509_chain_up_ref(SSL_get0_verified_chain(session));
	if (!leaf)
		return NULL;

	Chain *chain = sk_X509_new_null();
	if (!chain || !X509_add_cert(chain, leaf, X509_ADD_FLAG_UP_REF))
		out_of_memory();
	return chain;
}

void chain_free(Chain *chain) {
	sk_X509_pop_free(chain, X509_free);
}
