#pragma once

/* What HTTP and SMTP share of libcurl. */

#include <curl/curl.h>

#include "base/clock.h"
#include "base/error.h"
#include "check/network/curl-list.h"

DEFINE_AUTO(CURL, curl_easy_cleanup)

/* Speaks only those protocols, uses no proxy, and gives up at the deadline. NULL if libcurl cannot. */
CURL *transfer_new(const char *protocols, usec_t deadline);

/* Says why it failed, naming `peer` and nothing else of the URL. Returns a negative errno. */
int transfer_failure(CURL *curl, CURLcode code, const char *peer, Error *error);
