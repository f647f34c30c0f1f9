#include "notify/transfer.h"

#include "base/alloc.h"

CURL *transfer_new(const char *protocols, usec_t deadline) {
	/* The first call initialises libcurl, which is safe in a worker: it has one thread. */
	AUTO(curl_easy_cleanup) CURL *curl = curl_easy_init();
	/* A timeout of 0 would be none at all. */
	long timeout = MAX(clock_msec_until(deadline), 1);

	if (!curl)
		return NULL;
	CURLcode code = curl_easy_setopt(curl, CURLOPT_PROTOCOLS_STR, protocols)
		?: curl_easy_setopt(curl, CURLOPT_PROXY, "")
		?: curl_easy_setopt(curl, CURLOPT_SSLVERSION, (long)CURL_SSLVERSION_TLSv1_2)
		?: curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L)
		?: curl_easy_setopt(curl, CURLOPT_TIMEOUT_MS, timeout);
	return code == CURLE_OK ? MOVE(curl) : NULL;
}

/* libcurl's detailed error text can quote the URL and the server, so it is never asked for. */
int transfer_failure(CURL *curl, CURLcode code, const char *peer, Error *error) {
	long cause = 0;

	curl_easy_getinfo(curl, CURLINFO_OS_ERRNO, &cause);
	switch (code) {
	case CURLE_COULDNT_RESOLVE_HOST:
		return error_set(error, -ENXIO, "cannot find the address of %s", peer);
	case CURLE_COULDNT_CONNECT:
		return error_set_errno(error, (int)-cause ?: -EHOSTUNREACH, "cannot connect to %s", peer);
	case CURLE_OPERATION_TIMEDOUT:
		return error_set(error, -ETIMEDOUT, "%s did not answer in time", peer);
	case CURLE_PEER_FAILED_VERIFICATION:
		return error_set(error, -EKEYREJECTED,
				 "the certificate of %s is untrusted, expired or for another name", peer);
	case CURLE_SSL_CONNECT_ERROR:
		return error_set(error, -EPROTO, "TLS handshake with %s failed", peer);
	default:
		return error_set(error, -EIO, "the exchange with %s failed: %s", peer,
				 curl_easy_strerror(code));
	}
}
