#pragma once

/* What HTTP and SMTP share of libcurl. */

#include <curl/curl.h>

#include "base/clock.h"
#include "base/error.h"

DEFINE_AUTO(CURL, curl_easy_cleanup)
DEFINE_AUTO(struct curl_slist, curl_slist_free_all)

/* Speaks only those protocols, uses no proxy, and gives up at the deadline. NULL if libcurl cannot. */
CURL *transfer_new(const char *protocols, usec_t deadline);
void transfer_list_add(struct curl_slist **list, const char *line);

/* Says why it failed, naming `peer` and nothing else of the URL. Returns a negative errno. */
int transfer_failure(CURL *curl, CURLcode code, const char *peer, Error *error);
