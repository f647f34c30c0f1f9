#pragma once

/* libcurl's lists of lines. */

#include <curl/curl.h>

#include "config/field.h"

DEFINE_AUTO(struct curl_slist, curl_slist_free_all)

void curl_list_add(struct curl_slist **list, const char *line);
struct curl_slist *curl_list_of_headers(const Pairs *headers);
