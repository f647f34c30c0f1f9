#pragma once

/* One blocking POST of JSON. It follows no redirect, and verifies the server's certificate. */

#include "check/network/peer.h"

#define POST_ANSWER_MAX ((size_t)1024 * 1024)

typedef struct Post {
	const char *url;
	const char *user; /* for basic authentication, unless the URL has a user part; may be NULL */
	const char *password;
	Pairs headers;
	const char *json;
	usec_t deadline; /* on clock_now() */
} Post;

typedef struct Answer {
	Peer peer;
	int status;
	usec_t retry_after; /* from the header of that name, or 0 */
	Buffer body;        /* the first POST_ANSWER_MAX bytes */
} Answer;

void answer_clear(Answer *answer);
DEFINE_AUTO_CLEAR(Answer, answer_clear)

/* Any status is a success. An error holds nothing of the URL but its host and port. */
int post_json(const Post *post, Answer *ret, Error *error);
