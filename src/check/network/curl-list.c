#include "check/network/curl-list.h"

void curl_list_add(struct curl_slist **list, const char *line) {
	*list = curl_slist_append(*list, line);
	if (!*list)
		out_of_memory();
}

/* To libcurl, "Name:" means "leave yours out", and "Name;" is an empty value. */
struct curl_slist *curl_list_of_headers(const Pairs *headers) {
	struct curl_slist *list = NULL;

	FOR_EACH (header, *headers) {
		AUTO_FREE char *line =
			xformat("%s%s%s", header->name, *header->value ? ": " : ";", header->value);
		curl_list_add(&list, line);
	}
	return list;
}
