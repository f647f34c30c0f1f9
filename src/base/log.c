#include "base/log.h"

#define SD_JOURNAL_SUPPRESS_LOCATION
#include <stdatomic.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <systemd/sd-journal.h>
#include <time.h>
#include <unistd.h>

#include "base/io.h"
#include "base/text.h"

#define MESSAGE_MAX 8192
/* With these, the fields at the end of a line are within the 8 KiB that rsyslog keeps. */
#define SYSLOG_MESSAGE_MAX 4096
#define SYSLOG_FIELD_MAX 300

static const char *log_identifier;
static bool log_verbose;
static bool stderr_is_terminal;
/* Since syslog last took a line. While there are any, nothing waits for it at all. */
static _Atomic unsigned n_syslog_drops;

void log_open(const char *identifier, bool verbose) {
	log_identifier = identifier;
	log_verbose = verbose;
	stderr_is_terminal = isatty(STDERR_FILENO);
}

static bool send_to_journal(int priority, const char *message, const Strings *fields) {
	/* sd_journal_sendv() reports success when there is no journal at all. */
	if (access("/run/systemd/journal/socket", F_OK) < 0)
		return false;

	AUTO(strings_clear) Strings all = fields ? strings_copy(fields) : (Strings){};
	AUTO_FREE char *message_field = xformat("MESSAGE=%s", message);
	AUTO_FREE char *priority_field = xformat("PRIORITY=%d", priority);
	AUTO_FREE char *identifier_field = xformat("SYSLOG_IDENTIFIER=%s", log_identifier);
	strings_add(&all, message_field);
	strings_add(&all, priority_field);
	strings_add(&all, identifier_field);

	AUTO_FREE struct iovec *vector = xcalloc(all.count, sizeof *vector);
	for (size_t i = 0; i < all.count; i++)
		vector[i] = (struct iovec){ .iov_base = all.items[i], .iov_len = strlen(all.items[i]) };
	return sd_journal_sendv(vector, (int)all.count) >= 0;
}

/* " [SERMO_EVENT=action SERMO_SERVICE=web]". A value is escaped as in a URL, so that it is one word. */
static char *fields_as_text(const Strings *fields) {
	Buffer text = {};

	FOR_EACH (field, *fields) {
		if (!after_prefix(*field, "SERMO_"))
			continue;
		AUTO_FREE char *clean = text_sanitize(*field, TEXT_LINE, SYSLOG_FIELD_MAX);
		buffer_puts(&text, text.size > 0 ? " " : " [");
		for (const char *byte = clean; *byte; byte++)
			buffer_printf(&text, strchr(" %[]", *byte) ? "%%%02X" : "%c", (unsigned char)*byte);
	}
	if (text.size > 0)
		buffer_puts(&text, "]");
	return buffer_take(&text);
}

static int connect_to_syslog(int type) {
	static const struct sockaddr_un address = { .sun_family = AF_UNIX, .sun_path = "/dev/log" };
	static const struct timeval patience = { .tv_usec = 200000 };
	AUTO_CLOSE int fd =
		socket(AF_UNIX, type | SOCK_CLOEXEC | (n_syslog_drops > 0 ? SOCK_NONBLOCK : 0), 0);

	if (fd < 0 || setsockopt(fd, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience) < 0 ||
	    connect(fd, (const struct sockaddr *)&address, sizeof address) < 0)
		return -errno;
	return fd_move(&fd);
}

/* syslog() would wait for ever for a logger that hangs, which may be the very service to restart. */
static bool send_to_syslog(int priority, const char *message, const Strings *fields) {
	AUTO_FREE char *text = text_sanitize(message, TEXT_LINE, SYSLOG_MESSAGE_MAX);
	AUTO_FREE char *suffix = fields_as_text(fields ?: &(Strings){});
	time_t now = time(NULL);
	struct tm local = {};
	char stamp[32] = "";

	localtime_r(&now, &local);
	strftime(stamp, sizeof stamp, "%b %e %T", &local);
	AUTO_FREE char *line = xformat("<%d>%s %s[%d]: %s%s", LOG_DAEMON | priority, stamp, log_identifier,
				       getpid(), text, suffix);

	AUTO_CLOSE int fd = connect_to_syslog(SOCK_DGRAM);
	/* On a stream, a NUL ends the line. */
	bool is_stream = fd == -EPROTOTYPE;
	if (is_stream)
		fd = connect_to_syslog(SOCK_STREAM);
	int r = fd < 0 ? fd : send(fd, line, strlen(line) + is_stream, MSG_NOSIGNAL) < 0 ? -errno : 0;
	n_syslog_drops += r == -EAGAIN;

	unsigned n_drops = r >= 0 ? atomic_exchange(&n_syslog_drops, 0) : 0;
	if (n_drops > 0)
		log_warning("The syslog daemon was not reading, and missed %u of these lines.", n_drops);
	return r >= 0;
}

void log_entry(int priority, const char *message, const Strings *fields) {
	if (priority == LOG_DEBUG && !log_verbose)
		return;

	AUTO_FREE char *clean = text_sanitize(message, TEXT_LINES, MESSAGE_MAX);
	bool sent = log_identifier &&
		    (send_to_journal(priority, clean, fields) || send_to_syslog(priority, clean, fields));
	/* Under systemd stderr is the journal again. */
	bool wanted_here = stderr_is_terminal || (log_verbose && !getenv("JOURNAL_STREAM"));
	if (!sent || wanted_here)
		fprintf(stderr, "%s\n", clean);
}

void log_printf(int priority, const char *format, ...) {
	va_list arguments;

	va_start(arguments, format);
	AUTO_FREE char *message = xvformat(format, arguments);
	va_end(arguments);
	log_entry(priority, message, NULL);
}

void log_about_unit(const char *unit, int priority, const char *format, ...) {
	AUTO(strings_clear) Strings fields = {};
	va_list arguments;

	va_start(arguments, format);
	AUTO_FREE char *message = xvformat(format, arguments);
	va_end(arguments);
	strings_take(&fields, xformat("OBJECT_SYSTEMD_UNIT=%s", unit));
	log_entry(priority, message, &fields);
}
