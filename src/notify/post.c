#include "notify/post.h"

#include "base/text.h"
#include "check/network/header.h"
#include "check/network/url.h"
#include "notify/transfer.h"

void answer_clear(Answer *answer) {
	buffer_clear(&answer->body);
}

static size_t on_body(char *data, size_t one, size_t size, void *userdata) {
	Buffer *body = userdata;

	buffer_append(body, data, MIN(size, POST_ANSWER_MAX - body->size));
	return body->size == POST_ANSWER_MAX ? 0 : size;
}

static struct curl_slist *list_headers(const Pairs *headers) {
	struct curl_slist *list = curl_list_of_headers(headers);

	if (!headers_have(headers, "Content-Type"))
		curl_list_add(&list, "Content-Type: application/json; charset=utf-8");
	curl_list_add(&list, "Expect:");
	return list;
}

int post_json(const Post *post, Answer *ret, Error *error) {
	AUTO(arena_free) Arena *arena = arena_new();
	AUTO(curl_slist_free_all) struct curl_slist *headers = list_headers(&post->headers);
	AUTO(curl_easy_cleanup) CURL *curl = transfer_new("http,https", post->deadline);
	AUTO(answer_clear) Answer answer = {};
	curl_off_t seconds = 0;
	long status = 0;
	Url url;

	if (!curl)
		return error_set(error, -ENOTSUP, "cannot set up libcurl");
	int r = url_parse(arena, NULL, post->url, &url, error);
	if (r < 0)
		return r;
	answer.peer = peer_make(url.host, url.port, NULL);

	curl_easy_setopt(curl, CURLOPT_URL, url.text);
	curl_easy_setopt(curl, CURLOPT_USERNAME, url.user ?: post->user);
	curl_easy_setopt(curl, CURLOPT_PASSWORD, url.password ?: post->password);
	curl_easy_setopt(curl, CURLOPT_USERAGENT, header_user_agent);
	curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers);
	curl_easy_setopt(curl, CURLOPT_POSTFIELDS, post->json);
	curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, on_body);
	curl_easy_setopt(curl, CURLOPT_WRITEDATA, &answer.body);
	CURLcode code = curl_easy_perform(curl);
	if (code != CURLE_OK && answer.body.size < POST_ANSWER_MAX)
		return transfer_failure(curl, code, answer.peer.name, error);

	curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &status);
	curl_easy_getinfo(curl, CURLINFO_RETRY_AFTER, &seconds);
	answer.status = (int)status;
	answer.retry_after = MIN(MAX(seconds, 0), DAY / SECOND) * SECOND;
	*ret = MOVE(answer);
	return 0;
}
