#include "monit/settings.h"

#include "base/text.h"
#include "monit/mail.h"

/* Monit still has its own while the two run side by side. */
#define WEB_PORT 9797

typedef struct Setting {
	const char *keywords;
	/* Returns whether it is translated. */
	bool (*translate)(Translation *translation, Statement *statement, Words *words);
	const char *instead; /* for one that is not */
} Setting;

void take_tls_options(Translation *translation, Statement *statement, Words *words, Trust *trust) {
	const Pairs options = block_items(translation->arena, words_take_kind(words, TOKEN_BLOCK) ?: "");

	FOR_EACH (option, options) {
		if (is_one_of(option->name, "verify"))
			trust->verifies = is_one_of(option->value, "enable|enabled");
		else if (is_one_of(option->name, "selfsigned"))
			trust->allows_self_signed = is_one_of(option->value, "allow");
		else if (is_one_of(option->name, "cacertificatefile"))
			trust->ca_file = option->value;
		else
			remark(translation, statement,
			       "of the TLS options, only verify, selfsigned and cacertificatefile are kept");
	}
	if (options.count > 0 && trust->verifies && trust->allows_self_signed)
		remark(translation, statement, "to allow a self-signed certificate, none is verified");
}

bool take_certificate_checksum(Translation *translation, Statement *statement, Words *words) {
	if (!words_take(words, "checksum|certmd5"))
		return false;
	words_take(words, "md5|sha1");
	words_take(words, "=");
	remark(translation, statement, "the certificate's checksum is not compared");
	return words_take_value(words);
}

const char *translate_onreboot(Translation *translation, Statement *statement, Words *words) {
	statement->fate = FATE_TRANSLATED;
	if (words_take(words, "laststate"))
		return "previous";
	if (words_take(words, "nostart")) {
		remark(translation, statement,
		       "monitoring is paused whenever sermod starts, not only after a reboot");
		return "disabled";
	}
	if (!words_take(words, "start"))
		give_up(translation, statement, "expected start, nostart or laststate");
	return NULL;
}

static bool set_onreboot(Translation *translation, Statement *statement, Words *words) {
	translation->monitor = translate_onreboot(translation, statement, words);
	return statement->fate == FATE_TRANSLATED;
}

static bool set_daemon(Translation *translation, Statement *statement, Words *words) {
	int64_t seconds = words_take_count(words);
	int64_t delay =
		words_take(words, "start") && words_take(words, "delay") ? words_take_count(words) : 0;

	if (seconds <= 0 || delay < 0)
		return give_up(translation, statement, "expected a number of seconds");
	translation->cycle = seconds * SECOND;
	translation->has_cycle = true;
	map_set_duration(map_at(translation->global, "engine"), "interval", translation->cycle);
	if (delay > 0) {
		map_set_duration(map_at(translation->global, "engine"), "startup_delay", delay * SECOND);
		remark(translation, statement, "Sermo waits whenever it starts, not only after a reboot");
	}
	return true;
}

static usec_t duration_in(const char *text) {
	AUTO_FREE char *number = xstrndup(text, strcspn(text, " \t"));
	AUTO_FREE char *rest = xstrdup(text + strlen(number));
	const Token tokens[] = { { .text = number }, { .text = text_trim(rest) } };

	return words_take_duration(&(Words){ tokens, COUNT(tokens) });
}

static bool set_limits(Translation *translation, Statement *statement, Words *words) {
	const Pairs limits = block_items(translation->arena, words_take_kind(words, TOKEN_BLOCK) ?: "");

	FOR_EACH (limit, limits) {
		usec_t duration = duration_in(limit->value);

		if (duration > 0 && is_one_of(limit->name, "networkTimeout"))
			map_set_duration(map_at(translation->global, "engine"), "default_timeout", duration);
		else if (duration > 0 && is_one_of(limit->name, "programTimeout"))
			translation->program_timeout = duration;
		else
			remark(translation, statement,
			       "only networkTimeout and programTimeout are kept: buffers have fixed sizes, "
			       "and the init system times starts and stops");
	}
	return true;
}

static bool set_ssl(Translation *translation, Statement *statement, Words *words) {
	take_tls_options(translation, statement, words, &translation->trust);
	return true;
}

static void add_web_password(Translation *translation, Statement *statement, json_t *web, bool is_guest) {
	const char *key = is_guest ? "guest_password" : "password";

	if (json_object_get(web, key))
		remark(translation, statement, "only the first password of each role is kept");
	else
		map_set_template(web, key,
				 claim_secret(translation, statement,
					      is_guest ? "WEB_GUEST_PASSWORD" : "WEB_PASSWORD",
					      is_guest ? "the read-only user's password" : "the password"));
}

static bool set_httpd(Translation *translation, Statement *statement, Words *words) {
	json_t *web = new_map(translation);
	size_t n_logins = 0;
	size_t n_guests = 0;
	bool is_read_only = false;
	bool has_port = false;

	while (words->count > 0) {
		if (words_take(words, "port")) {
			has_port = true;
		} else if (words_take(words, "read-only|readonly")) {
			is_read_only = true;
		} else if (!words_take(words, "allow")) {
			words_take_kind(words, words->items->kind);
		} else {
			bool is_login = words_take_kind(words, TOKEN_SECRET) || !words_take_value(words);
			bool is_guest = words_take(words, "read-only|readonly");

			n_logins += is_login;
			n_guests += is_login && is_guest;
		}
	}
	if (!has_port)
		return give_up(translation, statement, "sermoctl needs no web server");

	map_set_integer(web, "port", WEB_PORT);
	remark(translation, statement,
	       "the dashboard is at http://127.0.0.1:%d/, without TLS, user names or a list of hosts",
	       WEB_PORT);
	for (size_t i = 0; i < n_logins; i++)
		add_web_password(translation, statement, web, is_read_only || i < n_guests);
	json_object_set(translation->global, "web", web);
	return true;
}

/* In the order in which they are translated, since each may rest on those above it. */
static const Setting settings[] = {
	{ "daemon", set_daemon },
	{ "limits", set_limits },
	{ "onreboot", set_onreboot },
	{ "ssl|tls", set_ssl },
	{ "mailserver", set_mailserver },
	{ "mail-format", set_mail_format },
	{ "alert", set_alert },
	{ "httpd", set_httpd },
	{ "log|logfile", .instead = "Sermo logs to the journal, or to syslog" },
	{ "pidfile|idfile|statefile", .instead = "Sermo has its own files" },
	{ "eventqueue", .instead = "Sermo always queues messages, in its database" },
	{ "mmonit", .instead = "Sermo does not report to M/Monit; Prometheus can read its metrics" },
	{ "init|terminal|fips|expectbuffer", .instead = "Sermo has no use for it" },
};

static void apply(Translation *translation, const Setting *setting, Statement *statement) {
	Words words = words_of(&statement->words);

	if (statement->kind != STATEMENT_SET || statement->is_garbled ||
	    !words_take(&words, setting->keywords))
		return;
	if (!setting->translate) {
		give_up(translation, statement, "%s", setting->instead);
	} else if (setting->translate(translation, statement, &words)) {
		statement->fate = FATE_TRANSLATED;
		if (words.count > 0)
			remark(translation, statement, "its last %zu words are not understood", words.count);
	}
}

void translate_settings(Translation *translation) {
	for (size_t i = 0; i < COUNT(settings); i++)
		FOR_EACH (statement, translation->statements)
			apply(translation, &settings[i], statement);
}
