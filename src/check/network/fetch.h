#pragma once

/* One HTTP request and its redirects, through libcurl. Nothing outlives it: no connection, no session. */

#include "check/network/peer.h"
#include "check/network/url.h"

#define FETCH_BODY_MAX ((size_t)1024 * 1024)
#define FETCH_REDIRECTS_MAX 10

typedef struct Request {
	Url url;
	const char *method;       /* in upper case */
	Pairs headers;            /* sent only to the URL's own origin */
	const char *body;         /* may be NULL */
	const char *content_type; /* of the body, unless `headers` names one; may be NULL */
	bool follow_redirects;
	/* Whether to read the body that comes with this status. Otherwise the headers end the exchange. */
	bool (*wants_body)(int status, const void *userdata);
	const void *userdata;
} Request;

/* The last one, after any redirects. */
typedef struct Response {
	Peer peer;
	int status;
	const char *protocol;  /* "HTTP/1.1" */
	usec_t latency;        /* from the first request to the end of these headers */
	bool sent_credentials; /* in the request that this answers */
	Buffer body;           /* the first FETCH_BODY_MAX bytes */
} Response;

void response_clear(Response *response);
DEFINE_AUTO_CLEAR(Response, response_clear)

/* A failure has concluded the result, in words that hold nothing of a URL but its host and port. */
int fetch(const Request *request, const CheckContext *context, Response *ret, CheckResult *result);
