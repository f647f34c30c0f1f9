/* What systemd did to a unit while nobody was listening, by the journal's account. */

#include "base/journal.h"
#include "base/text.h"
#include "systemd/internal.h"

/* Only a few entries lie between those of a unit's last two jobs. */
#define ENTRIES_MAX 1000

static bool has_field(sd_journal *journal, const char *name, const char *value) {
	size_t prefix = strlen(name) + 1;
	const void *data;
	size_t size;

	if (sd_journal_get_data(journal, name, &data, &size) < 0)
		return false;
	return !value || (size == prefix + strlen(value) &&
			  memcmp((const char *)data + prefix, value, size - prefix) == 0);
}

/* Entries come newest first. A job has one when it begins, and one with its result. */
static int note_entry(sd_journal *journal, UnitHistory *history) {
	uint64_t monotonic;
	sd_id128_t boot;

	int r = sd_journal_get_monotonic_usec(journal, &monotonic, &boot);
	if (r < 0)
		return r;

	usec_t moment = (usec_t)monotonic + clock_suspended();
	if (has_field(journal, "JOB_TYPE", "start")) {
		history->started_at = moment;
	} else if (has_field(journal, "JOB_TYPE", "stop")) {
		if (history->stopped_at == 0 && has_field(journal, "JOB_RESULT", "done"))
			history->stopped_at = moment;
		history->stopping_at = moment;
	}
	return 0;
}

int systemd_read_history(const char *unit, UnitHistory *ret) {
	AUTO(sd_journal_close) sd_journal *journal = NULL;
	AUTO_FREE char *of_unit = xformat("UNIT=%s", unit);
	AUTO_FREE char *of_boot = xformat("_BOOT_ID=%s", clock_boot_id());
	/* journald sets the fields with an underscore, so nobody else can write such an entry. */
	const char *const matches[] = { "_PID=1", of_boot, of_unit };
	UnitHistory history = {};

	int r = sd_journal_open(&journal, SD_JOURNAL_LOCAL_ONLY | SD_JOURNAL_SYSTEM);
	for (size_t i = 0; r >= 0 && i < COUNT(matches); i++)
		r = sd_journal_add_match(journal, matches[i], 0);
	if (r >= 0)
		r = sd_journal_seek_tail(journal);
	for (int i = 0;
	     r >= 0 && i < ENTRIES_MAX && !history.started_at && (r = sd_journal_previous(journal)) > 0; i++)
		r = note_entry(journal, &history);
	if (r < 0)
		return r;
	*ret = history;
	return 0;
}
