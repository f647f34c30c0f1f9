#include <syslog.h>
#include <unistd.h>

#include "base/journal.h"
#include "base/text.h"
#include "check/threshold.h"
#include "check/type.h"
#include "systemd/api.h"

#define JOURNALD_SOCKET "/run/systemd/journal/socket"
#define MESSAGE_PREFIX "MESSAGE="

/* By name, and then by number. */
static const char *const priority_names[] = {
	"emerg", "alert", "crit", "err", "warning", "notice", "info", "debug", "0",
	"1",     "2",     "3",    "4",   "5",       "6",      "7",    NULL,
};

typedef struct JournalConfig {
	usec_t within;
	const Regex *match;
	unsigned priority;
	Threshold count;
	const char *systemd_unit;
} JournalConfig;

static const Field fields[] = {
	{ FIELD(JournalConfig, within, duration), .required = true, .doc = "How far to look back." },
	{ FIELD(JournalConfig, match, regex), .doc = "Count only the entries whose message matches." },
	{ FIELD(JournalConfig, priority, choice), .choices = priority_names, .fallback = "debug",
	  .doc = "Count only those that are at least this severe." },
	{ FIELD(JournalConfig, count, threshold),
	  .doc = "The comparison with their number; by default above 0." },
	{ FIELD(JournalConfig, systemd_unit, string),
	  .doc = "Whose entries, by its real name and not an alias. By default the service's unit." },
	{},
};

static void validate(Parser *parser, const Node *node, void *settings) {
	JournalConfig *config = settings;

	config->priority %= LOG_DEBUG + 1;
	if (!config->count.is_set)
		config->count = THRESHOLD_ABOVE_ZERO;
}

/* Opening succeeds without any file, which would look like a unit that is silent. */
static int open_journal(sd_journal **ret) {
	AUTO(sd_journal_close) sd_journal *journal = NULL;

	if (access(JOURNALD_SOCKET, F_OK) < 0)
		return -ENODATA;
	int r = sd_journal_open(&journal, SD_JOURNAL_LOCAL_ONLY | SD_JOURNAL_SYSTEM);
	if (r >= 0)
		r = sd_journal_next(journal);
	if (r <= 0)
		return r ?: -ENODATA;
	*ret = MOVE(journal);
	return 0;
}

/* What the unit logs, and what systemd logs about it. Nobody else can write such entries. */
static int select_entries(sd_journal *journal, const char *unit, unsigned priority) {
	AUTO_FREE char *by_unit = xformat("_SYSTEMD_UNIT=%s", unit);
	AUTO_FREE char *about_unit = xformat("UNIT=%s", unit);

	int r = sd_journal_add_match(journal, by_unit, 0);
	if (r >= 0)
		r = sd_journal_add_disjunction(journal);
	if (r >= 0)
		r = sd_journal_add_match(journal, "_PID=1", 0);
	if (r >= 0)
		r = sd_journal_add_match(journal, about_unit, 0);
	if (r >= 0)
		r = sd_journal_add_conjunction(journal);
	/* An entry need not have a priority, so the lowest selects all. */
	for (unsigned level = 0; r >= 0 && priority < LOG_DEBUG && level <= priority; level++) {
		AUTO_FREE char *of_level = xformat("PRIORITY=%u", level);
		r = sd_journal_add_match(journal, of_level, 0);
	}
	return r < 0 ? r : sd_journal_seek_tail(journal);
}

/* One clock can be set back and the other stops in suspend, so the higher age is the truer. */
static int read_age(sd_journal *journal, usec_t *ret) {
	uint64_t wall;
	uint64_t monotonic;

	int r = sd_journal_get_realtime_usec(journal, &wall);
	if (r < 0)
		return r;
	*ret = clock_wall() - (usec_t)wall;
	/* This fails for an entry of another boot. */
	if (sd_journal_get_monotonic_usec(journal, &monotonic, NULL) >= 0)
		*ret = MAX(*ret, clock_awake() - (usec_t)monotonic);
	return 0;
}

/* 1 or 0, or a negative errno. */
static int message_matches(sd_journal *journal, const Regex *regex) {
	const size_t prefix = strlen(MESSAGE_PREFIX);
	const void *data;
	size_t size;

	int r = sd_journal_get_data(journal, "MESSAGE", &data, &size);
	if (r < 0)
		return r == -ENOENT ? 0 : r;
	r = regex_match(regex, (const char *)data + prefix, size - prefix);
	return r < 0 ? -ETIME : r;
}

static int count_entries(const JournalConfig *config, const char *unit, usec_t deadline, double *count) {
	AUTO(sd_journal_close) sd_journal *journal = NULL;

	int r = open_journal(&journal);
	if (r >= 0)
		r = select_entries(journal, unit, config->priority);
	while (r >= 0 && (r = sd_journal_previous(journal)) > 0) {
		usec_t age;

		if (clock_now() >= deadline)
			return -ETIME;
		r = read_age(journal, &age);
		if (r < 0 || age > config->within)
			break;
		r = config->match ? message_matches(journal, config->match) : 1;
		*count += r > 0;
	}
	return r;
}

static void run(const void *settings, const CheckContext *context, CheckResult *result) {
	const JournalConfig *config = settings;
	const char *name = config->systemd_unit ?: context->unit;

	if (!name) {
		check_conclude(result, CHECK_UNAVAILABLE, "there is no service, so 'systemd_unit' is needed");
		return;
	}

	AUTO_FREE char *unit = systemd_unit_name(name);
	AUTO_FREE char *label = xformat("the number of %sentries of %s within %s",
					config->match || config->priority < LOG_DEBUG ? "matching " : "",
					unit, format_duration(config->within).text);
	Reading entries = { "count", label, &config->count };

	int r = count_entries(config, unit, context->deadline, &entries.value);
	if (r == -ENODATA || r == -ENOSYS)
		check_conclude(result, CHECK_UNAVAILABLE, "there is no journal that Sermo can read");
	else if (r == -ETIME)
		check_conclude(result, CHECK_UNAVAILABLE, "searching the entries of %s takes too long", unit);
	else if (r < 0)
		check_conclude(result, CHECK_UNAVAILABLE, "cannot read the journal: %s", errno_text(r));
	else
		readings_judge(&entries, 1, result);
}

const CheckType check_journal = {
	.name = "journal",
	.doc = "The number of a unit's recent entries in the journal compares true.",
	.data = "count value",
	.style = STYLE_CONDITION,
	.privilege = PRIVILEGE_HOST,
	.config_size = sizeof(JournalConfig),
	.fields = fields,
	.validate = validate,
	.run = run,
};
