/* engine.service_restart_notice. */

#include <inttypes.h>
#include <unistd.h>

#include "base/io.h"
#include "base/placeholders.h"
#include "base/quantity.h"
#include "base/text.h"
#include "daemon/event-log.h"
#include "daemon/notify/internal.h"

#define PROCESS_NAME_MAX 64

typedef struct Restart {
	const Service *service;
	pid_t pid;
	usec_t uptime;
	usec_t threshold;
	bool is_described; /* a placeholder has said something of it */
} Restart;

static void put_process_name(pid_t pid, Buffer *output) {
	AUTO_FREE char *path = xformat("/proc/%d/comm", pid);
	AUTO(buffer_clear) Buffer content = {};

	read_file(path, PROCESS_NAME_MAX, &content);
	AUTO_FREE char *name = text_sanitize(buffer_text(&content), TEXT_LINE, PROCESS_NAME_MAX);
	buffer_puts(output, text_trim(name));
}

static bool expand(const char *name, Buffer *output, void *userdata) {
	Restart *restart = userdata;
	const char *fact = after_prefix(name, "restart.");

	if (streq(name, "date"))
		buffer_puts(output, format_timestamp(clock_wall()).text);
	else if (streq(fact, "service"))
		buffer_puts(output, restart->service->record.name);
	else if (streq(fact, "unit"))
		buffer_puts(output, restart->service->unit_name);
	else if (streq(fact, "process"))
		put_process_name(restart->pid, output);
	else if (streq(fact, "pid"))
		buffer_printf(output, "%d", restart->pid);
	else if (streq(fact, "uptime"))
		buffer_puts(output, format_duration(restart->uptime / SECOND * SECOND).text);
	else if (streq(fact, "uptime_seconds"))
		buffer_printf(output, "%" PRIi64, restart->uptime / SECOND);
	else if (streq(fact, "started_at"))
		buffer_puts(output, format_timestamp(clock_wall() - restart->uptime).text);
	else if (streq(fact, "threshold"))
		buffer_puts(output, format_duration(restart->threshold).text);
	else
		return false;
	restart->is_described |= fact != NULL;
	return true;
}

void herald_announce_restart(Dossier *dossier, pid_t old_pid) {
	const Service *service = dossier->service;
	const RestartNotice *notice = &service->manager->generation->notifying.restart_notice;
	Restart restart = { .service = service,
			    .pid = dossier->principal,
			    .threshold = notice->uptime_below };
	ProcessStat stat;

	if (notice->uptime_below == 0 || proc_read_stat(restart.pid, &stat) < 0)
		return;
	restart.uptime = clock_now() - (usec_t)stat.handle.start_ticks * SECOND / sysconf(_SC_CLK_TCK);
	if (restart.uptime >= notice->uptime_below)
		return;

	AUTO_FREE char *message = placeholders_expand(notice->message, expand, &restart);
	if (!restart.is_described)
		replace_string(&message, xformat("%s (pid %d, was %d)", message, restart.pid, old_pid));
	AUTO_FREE char *subject =
		notice->subject ? placeholders_expand(notice->subject, expand, &restart) : NULL;
	const Event event = {
		.time = clock_wall(), .kind = EVENT_ALERT, .service = service->record.name, .message = message
	};
	event_log(service->manager, event, "%s", message);
	dossier_announce(dossier, &notice->notifiers, &(Draft){ .event = event, .subject = subject });
}
