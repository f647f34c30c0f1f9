#pragma once

/* One HTTP request and its redirects. Nothing outlives it: no connection, no session. */

#include "check/network/endpoint.h"
#include "check/network/json.h"
#include "check/network/url.h"

#define FETCH_BODY_MAX ((size_t)1024 * 1024)
#define FETCH_REDIRECTS_MAX 10

typedef struct Request {
	Url url;
	const char *method;       /* in upper case */
	Pairs headers;            /* sent only to the URL's own origin */
	const Buffer *body;       /* may be NULL */
	const char *content_type; /* of the body, unless `headers` names one; may be NULL */
	bool follow_redirects;
	Tls tls;            /* for an https URL, which is verified unless the mode is TLS_SKIP_VERIFY */
	const char *socket; /* these three may be NULL */
	const char *device;
	const Url *proxy;
	bool http3;
	/* Whether to read the body that comes with this status, or end with the headers. NULL reads it. */
	bool (*wants_body)(int status, const void *userdata);
	const void *userdata;
	bool ignores_body; /* `wants_body` is false for every status */
} Request;

/* The last one, after any redirects. */
typedef struct Response {
	Peer peer;
	int status;
	const char *protocol;  /* "HTTP/1.1" */
	usec_t latency;        /* from the first request to the end of these headers */
	bool sent_credentials; /* in the request that this answers */
	Strings headers;       /* "Name: value" */
	Chain *chain;          /* of the first server asked, if it used TLS and libcurl is built on OpenSSL */
	Buffer body;           /* the first FETCH_BODY_MAX bytes */
} Response;

void response_clear(Response *response);
DEFINE_AUTO_CLEAR(Response, response_clear)

/* A failure has concluded the result, in words that hold nothing of a URL but its host and port. */
int fetch(const Request *request, const CheckContext *context, Response *ret, CheckResult *result);

/* For the probes that speak HTTP. No redirect is followed, and the body is always read. */
typedef struct Query {
	const char *method; /* NULL is GET */
	const char *path;   /* with its query string, already escaped; see url_escape() */
	Pairs headers;
	const Buffer *body; /* may be NULL */
	const char *content_type;
	const char *user; /* for basic authentication, unless both are empty */
	const char *password;
} Query;

int fetch_from(const Endpoint *endpoint, const Query *query, const CheckContext *context, Response *ret,
	       CheckResult *result);

/* The first of that name, or NULL. */
const char *response_header(const Response *response, const char *name);
/* A new reference, or NULL if the body is no JSON. */
json_t *response_json(const Response *response);
