/* What systemd did to a unit while nobody was listening, by the journal's account. */

#include <systemd/sd-journal.h>

#include "base/text.h"
#include "systemd/internal.h"

/* A job's last entry is followed by a few others at most. */
#define ENTRIES_MAX 64

DEFINE_AUTO(sd_journal, sd_journal_close)

static bool has_field(sd_journal *journal, const char *name, const char *value) {
	size_t prefix = strlen(name) + 1;
	const void *data;
	size_t size;

	if (sd_journal_get_data(journal, name, &data, &size) < 0)
		return false;
	return !value || (size == prefix + strlen(value) &&
			  memcmp((const char *)data + prefix, value, size - prefix) == 0);
}

int systemd_last_stop(const char *unit, usec_t *ret) {
	AUTO(sd_journal_close) sd_journal *journal = NULL;
	AUTO_FREE char *of_unit = xformat("UNIT=%s", unit);
	AUTO_FREE char *of_boot = xformat("_BOOT_ID=%s", clock_boot_id());
	/* journald sets the fields with an underscore, so nobody else can write such an entry. */
	const char *const matches[] = { "_PID=1", of_boot, of_unit };

	int r = sd_journal_open(&journal, SD_JOURNAL_LOCAL_ONLY | SD_JOURNAL_SYSTEM);
	for (size_t i = 0; r >= 0 && i < COUNT(matches); i++)
		r = sd_journal_add_match(journal, matches[i], 0);
	if (r >= 0)
		r = sd_journal_seek_tail(journal);

	for (int i = 0; r >= 0 && i < ENTRIES_MAX && (r = sd_journal_previous(journal)) > 0; i++) {
		uint64_t monotonic;
		sd_id128_t boot;
		if (!has_field(journal, "JOB_TYPE", NULL))
			continue;
		if (!has_field(journal, "JOB_TYPE", "stop") || !has_field(journal, "JOB_RESULT", "done"))
			break;
		r = sd_journal_get_monotonic_usec(journal, &monotonic, &boot);
		if (r >= 0)
			*ret = (usec_t)monotonic + clock_suspended();
		return r;
	}
	return r < 0 ? r : -ENODATA;
}
