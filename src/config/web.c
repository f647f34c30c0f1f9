#include "config/web.h"

#include <arpa/inet.h>
#include <unistd.h>

#include "base/io.h"
#include "base/text.h"
#include "config/credential.h"
#include "config/environment.h"

#define CREDENTIALS_MAX 64
#define HOST_ALPHABET "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-._"
#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

const Field web_fields[] = {
	{ FIELD(WebSettings, port, port), .doc = "Where the dashboard listens; without it there is none." },
	{ FIELD(WebSettings, address, string), .fallback = "127.0.0.1",
	  .doc = "The address or host name to listen on." },
	{ FIELD_NAMED("password", WebSettings, admin.written, text), .secret = true,
	  .doc = "The administrators' password, or its hash." },
	{ FIELD_NAMED("password_file", WebSettings, admin.file, text),
	  .doc = "Or a file with up to 64 of them, one a line; relative to the global file." },
	{ FIELD_NAMED("guest_password", WebSettings, guest.written, text), .secret = true,
	  .doc = "The password of those who may only look, or its hash." },
	{ FIELD_NAMED("guest_password_file", WebSettings, guest.file, text), .doc = "Or a file of those." },
	{ FIELD_NAMED("guest", WebSettings, admits_anonymous, boolean),
	  .doc = "Visitors without a password may look." },
	{ FIELD(WebSettings, allowed_hosts, strings),
	  .doc = "Names that the Host header may have, beside localhost, `address` and any IP address." },
	{ FIELD(WebSettings, trusted_proxies, strings),
	  .doc = "IP addresses whose X-Forwarded-For header says who the client is." },
	{},
};

static bool is_ip_address(const char *text) {
	struct in6_addr address;

	return inet_pton(AF_INET, text, &address) > 0 || inet_pton(AF_INET6, text, &address) > 0;
}

static bool is_host(const char *text) {
	return is_ip_address(text) || !text[strspn(text, HOST_ALPHABET)];
}

/* Files from the Go Sermo may list a host with its port. */
static char *without_port(Arena *arena, const char *host) {
	const char *colon = strchr(host, ':');
	int64_t port;

	return colon && parse_int(colon + 1, &port) >= 0 ? arena_strndup(arena, host, colon - host)
							 : arena_strdup(arena, host);
}

static void judge_addresses(Parser *parser, const Node *node, WebSettings *settings) {
	if (!is_host(settings->address))
		parser_error(parser, node_get(node, "address"),
			     "expected an IP address or a host name, without brackets or a port");
	FOR_EACH (host, settings->allowed_hosts) {
		*host = without_port(parser->arena, *host);
		if (!is_host(*host))
			parser_error(parser, node_get(node, "allowed_hosts"),
				     "expected host names, such as sermo.example.org; found '%s'", *host);
	}
	FOR_EACH (proxy, settings->trusted_proxies)
		if (!is_ip_address(*proxy))
			parser_error(parser, node_get(node, "trusted_proxies"),
				     "expected IP addresses, such as 127.0.0.1; found '%s'", *proxy);
}

/* Returns what is wrong with it, if it was not added. */
static const char *add_credential(Arena *arena, WebPasswords *passwords, const char *text) {
	AUTO_FREE char *credential = xstrdup(text);
	const char *problem = credential_problem(credential);

	if (!problem)
		strings_add_in(arena, &passwords->credentials, credential);
	return problem;
}

static void parse_password_file(Parser *parser, const char *path, Buffer *content, WebPasswords *passwords) {
	char *rest = content->data;
	Where at = { .file = path };
	size_t count = 0;

	if (rest && after_prefix(rest, BYTE_ORDER_MARK))
		rest += strlen(BYTE_ORDER_MARK);
	for (char *line; (line = strsep(&rest, "\n"));) {
		at.line++;
		line = text_trim(line);
		if (!*line || *line == '#')
			continue;
		if (++count > CREDENTIALS_MAX) {
			issues_add(parser->issues, SEVERITY_ERROR, parser->scope, at,
				   "a password file holds at most %d passwords", CREDENTIALS_MAX);
			return;
		}
		const char *problem = add_credential(parser->arena, passwords, line);
		if (problem)
			issues_add(parser->issues, SEVERITY_ERROR, parser->scope, at,
				   "this is no usable password: %s", problem);
	}
	if (count == 0)
		issues_add(parser->issues, SEVERITY_ERROR, parser->scope, (Where){ .file = path },
			   "a password file needs a password; 'sermoctl web hash-password' prints a line for "
			   "it");
}

static void read_password_file(Parser *parser, const Source *source, const Node *key,
			       WebPasswords *passwords) {
	AUTO_FREE char *directory = path_directory(key->at.file);
	const char *path = *passwords->file == '/'
				   ? passwords->file
				   : arena_format(source->arena, "%s/%s", directory, passwords->file);
	AUTO(buffer_clear) Buffer content = {};

	if (source->environment->may_be_denied && access(path, R_OK) < 0 && errno == EACCES)
		parser_warning(parser, key, "you may not read %s, so it was not checked", path);
	else if (source_read_bytes(source, path, false, &content) <= 0)
		return;
	else if (strlen(buffer_text(&content)) < content.size)
		parser_error(parser, key, "%s has NUL bytes; save it as UTF-8", path);
	else
		parse_password_file(parser, path, &content, passwords);
}

/* Returns the key if it is empty. */
static const char *load_role(Parser *parser, const Source *source, const Node *written, const Node *file,
			     WebPasswords *passwords) {
	const char *value = passwords->written ?: passwords->file;
	const Node *key = written ?: file;

	if (written && file) {
		parser_error(parser, file, "this excludes '%s'", written->key);
	} else if (!value || key->unread) {
		return NULL;
	} else if (!*value) {
		parser_warning(parser, key, "the value is empty, so the web server does not start");
		return arena_strdup(parser->arena, key->key);
	} else if (file) {
		read_password_file(parser, source, file, passwords);
	} else {
		const char *problem = add_credential(parser->arena, passwords, value);
		if (problem)
			parser_error(parser, key, "this is no usable password: %s", problem);
	}
	return NULL;
}

void web_load_credentials(Parser *parser, const Source *source, const Node *node, WebSettings *settings) {
	const char *of_admin = load_role(parser, source, node_get(node, "password"),
					 node_get(node, "password_file"), &settings->admin);
	const char *of_guest = load_role(parser, source, node_get(node, "guest_password"),
					 node_get(node, "guest_password_file"), &settings->guest);

	settings->empty_key = of_admin ?: of_guest;
	judge_addresses(parser, node, settings);
}
