#include "web/assets.h"

#include <inttypes.h>
#include <sys/random.h>

#include "base/io.h"
#include "base/text.h"

#define FILE_SIZE_MAX ((size_t)4 * 1024 * 1024)
#define NONCE_MARK "__NONCE__"

static const struct {
	const char *path;
	const char *type;
} kinds[] = {
	{ "/app.js", "text/javascript; charset=utf-8" },
	{ "/app.css", "text/css; charset=utf-8" },
	{ "/icon.svg", "image/svg+xml" },
};

typedef struct Asset {
	Buffer plain;
	Buffer gzipped; /* may be empty */
	uint64_t digest;
} Asset;

struct Assets {
	Buffer page;
	Asset files[COUNT(kinds)];
};

static Buffer load(const char *directory, const char *name, const char *suffix) {
	AUTO_FREE char *path = xformat("%s%s%s", directory, name, suffix);
	Buffer content = {};

	if (read_file(path, FILE_SIZE_MAX, &content) < 0)
		buffer_clear(&content);
	return content;
}

Assets *assets_load(const char *directory) {
	Assets *assets = NEW(Assets);

	assets->page = load(directory, "/index.html", "");
	for (size_t i = 0; i < COUNT(kinds); i++) {
		Asset *asset = &assets->files[i];

		asset->plain = load(directory, kinds[i].path, "");
		asset->gzipped = load(directory, kinds[i].path, ".gz");
		asset->digest = hash_bytes(buffer_text(&asset->plain), asset->plain.size, 0);
	}
	return assets;
}

static void respond_without_page(Exchange *exchange) {
	respond_error(exchange, MHD_HTTP_NOT_FOUND,
		      "This Sermo was built without its page; /api and /metrics work");
}

void serve_page(Exchange *exchange) {
	const char *rest = buffer_text(&exchange->site->assets->page);
	Buffer page = {};
	uint64_t random[2];

	if (!*rest) {
		respond_without_page(exchange);
		return;
	}
	if (getrandom(random, sizeof random, GRND_NONBLOCK) != sizeof random) {
		respond_error(exchange, MHD_HTTP_SERVICE_UNAVAILABLE, "The kernel has no randomness yet");
		return;
	}
	AUTO_FREE char *nonce = xformat("%016" PRIx64 "%016" PRIx64, random[0], random[1]);
	for (const char *mark; (mark = strstr(rest, NONCE_MARK)); rest = mark + strlen(NONCE_MARK)) {
		buffer_append(&page, rest, mark - rest);
		buffer_puts(&page, nonce);
	}
	buffer_puts(&page, rest);
	respond_text(exchange, MHD_HTTP_OK, "text/html; charset=utf-8", buffer_take(&page));
	set_content_policy(exchange, nonce);
}

static bool accepts_gzip(const Exchange *exchange) {
	const char *mention = strstr(exchange_header(exchange, "Accept-Encoding") ?: "", "gzip");
	const char *weight =
		mention ? after_prefix(mention, "gzip;q=") ?: after_prefix(mention, "gzip; q=") : NULL;

	return mention && (!weight || strtod(weight, NULL) > 0);
}

void serve_asset(Exchange *exchange) {
	size_t i = 0;

	while (i + 1 < COUNT(kinds) && !streq(kinds[i].path, exchange->path))
		i++;
	const Asset *asset = &exchange->site->assets->files[i];
	if (asset->plain.size == 0) {
		respond_without_page(exchange);
		return;
	}

	bool is_gzipped = asset->gzipped.size > 0 && accepts_gzip(exchange);
	const Buffer *content = is_gzipped ? &asset->gzipped : &asset->plain;
	AUTO_FREE char *tag = xformat("\"%016" PRIx64 "%s\"", asset->digest, is_gzipped ? "-gzip" : "");
	bool is_known = strstr(exchange_header(exchange, "If-None-Match") ?: "", tag);

	respond(exchange, is_known ? MHD_HTTP_NOT_MODIFIED : MHD_HTTP_OK, kinds[i].type,
		MHD_create_response_from_buffer(content->size, content->data, MHD_RESPMEM_PERSISTENT));
	set_header(exchange, "Cache-Control", "private, no-cache");
	set_header(exchange, "ETag", "%s", tag);
	set_header(exchange, "Vary", "Accept-Encoding");
	if (is_gzipped)
		set_header(exchange, "Content-Encoding", "gzip");
}
