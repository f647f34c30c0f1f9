#include "check/network/url.h"

#include <curl/curl.h>

#include "base/text.h"
#include "check/network/peer.h"

DEFINE_AUTO(CURLU, curl_url_cleanup)

static const char *get_part(Arena *arena, CURLU *handle, CURLUPart part, unsigned flags) {
	char *text = NULL;

	if (curl_url_get(handle, part, &text, flags) != CURLUE_OK)
		return NULL;
	const char *copy = arena_strdup(arena, text);
	curl_free(text);
	return copy;
}

static int take_user_part(Arena *arena, CURLU *handle, Url *url, Error *error) {
	static const CURLUPart parts[] = { CURLUPART_USER, CURLUPART_PASSWORD };
	const char *values[COUNT(parts)];

	for (size_t i = 0; i < COUNT(parts); i++) {
		values[i] = get_part(arena, handle, parts[i], CURLU_URLDECODE);
		if (!values[i] && get_part(arena, handle, parts[i], 0))
			return error_set(error, -EINVAL, "invalid URL: a control character in its user part");
		curl_url_set(handle, parts[i], NULL, 0);
	}
	if (values[0] || values[1]) {
		url->user = values[0] ?: "";
		url->password = values[1] ?: "";
	}
	return 0;
}

int url_parse(Arena *arena, const Url *base, const char *text, Url *ret, Error *error) {
	AUTO(curl_url_cleanup) CURLU *handle = curl_url();
	unsigned flags = CURLU_NON_SUPPORT_SCHEME;
	Url url = {};

	if (!handle)
		out_of_memory();
	if (base) {
		curl_url_set(handle, CURLUPART_URL, base->text, 0);
		/* Servers do send such redirects, and browsers follow them. */
		flags |= CURLU_ALLOW_SPACE | CURLU_URLENCODE;
	}

	CURLUcode code = curl_url_set(handle, CURLUPART_URL, text, flags);
	if (code != CURLUE_OK && code != CURLUE_BAD_SCHEME)
		return error_set(error, -EINVAL, "invalid URL: %s", curl_url_strerror(code));
	url.scheme = code == CURLUE_OK ? get_part(arena, handle, CURLUPART_SCHEME, 0) : NULL;
	if (!streq(url.scheme, "http") && !streq(url.scheme, "https"))
		return error_set(error, -EPROTONOSUPPORT, "the URL must start with http:// or https://");

	int r = take_user_part(arena, handle, &url, error);
	if (r < 0)
		return r;
	url.text = get_part(arena, handle, CURLUPART_URL, 0);
	url.host = get_part(arena, handle, CURLUPART_HOST, 0);
	const char *port = get_part(arena, handle, CURLUPART_PORT, CURLU_DEFAULT_PORT);
	if (!url.text || !url.host || !port || parse_int(port, &url.port) < 0 || url.port == 0)
		return error_set(error, -EINVAL, "invalid URL: no usable host and port");
	if (strlen(url.host) > HOST_LENGTH_MAX)
		return error_set(error, -EINVAL, "invalid URL: the host name is too long");
	*ret = url;
	return 0;
}

bool url_same_origin(const Url *a, const Url *b) {
	return streq(a->scheme, b->scheme) && strcasecmp(a->host, b->host) == 0 && a->port == b->port;
}

static void parse_url(Parser *parser, const Node *node, const Field *field, void *target) {
	Url *url = target;
	Error error;

	if (!parser_expect(parser, node, NODE_SCALAR))
		return;
	if (url_parse(parser->arena, NULL, node->text, url, &error) < 0) {
		parser_error(parser, node, "%s", error.message);
	} else if (url->user && parser->secrets) {
		strings_add_in(parser->arena, parser->secrets, url->password);
		strings_add_in(parser->arena, parser->secrets, url->user);
	}
}

const FieldType field_type_url = { "URL", parse_url };
