#include "daemon/access-log.h"

#include "base/text.h"
#include "daemon/log-file.h"

#define TEXT_MAX 1024
/* Any user can be refused all day, and must not fill the disk by it. */
#define UNAUTHORISED_PER_MINUTE 60

struct AccessLog {
	LogFile file;
	usec_t minute_ends;
	unsigned n_unauthorised;
};

AccessLog *access_log_new(Manager *manager) {
	AccessLog *log = NEW(AccessLog);

	log->file = (LogFile){ manager, "access" };
	manager->access_log = log;
	access_log_configure(log);
	return log;
}

void access_log_free(AccessLog *log) {
	if (!log)
		return;
	log->file.manager->access_log = NULL;
	log_file_clear(&log->file);
	free(log);
}

void access_log_configure(AccessLog *log) {
	if (log)
		log_file_set_path(&log->file, log->file.manager->generation->settings.engine.access);
}

static bool admits_unauthorised(AccessLog *log) {
	if (clock_now() >= log->minute_ends) {
		log->minute_ends = clock_now() + MINUTE;
		log->n_unauthorised = 0;
	}
	return log->n_unauthorised++ < UNAUTHORISED_PER_MINUTE;
}

void access_log_add(AccessLog *log, const AccessEntry *entry) {
	if (!log || !log->file.lines || (!entry->is_authorised && !admits_unauthorised(log)))
		return;

	const Caller *caller = entry->caller;
	AUTO_FREE char *actor = caller->is_web ? xstrdup(caller->name) : xformat("%u", caller->uid);
	AUTO_FREE char *target = text_sanitize(entry->target, TEXT_LINE, TEXT_MAX);
	AUTO_FREE char *message = text_sanitize(entry->message, TEXT_LINE, TEXT_MAX);
	log_file_append(&log->file,
			json_pack("{ss ss ss ss ss ss}", "source", change_source_names[caller_source(caller)],
				  "actor", actor, "command", entry->command, "target", target, "status",
				  entry->status, "message", message));
}
