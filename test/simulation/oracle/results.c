/* Every operation ends in one event and leaves no lock, also if its daemon dies. */

#include "base/text.h"
#include "coverage.h"
#include "fakes/loop.h"
#include "fakes/runtime.h"
#include "fakes/store.h"
#include "oracle/deed.h"
#include "trace.h"

typedef struct Account {
	const Deed *unreported; /* its daemon died, and the next one owes its event */
	const Deed *unfinished; /* a restart that was cut short with the unit down */
	unsigned unfinished_run;
	usec_t foreign_stop_at;
	bool closing_write_lost; /* the disk does not know that the last operation has had its event */
	bool charged_before_crash;
} Account;

static Account accounts[UNIT_COUNT];

static struct {
	const Deed *deed;
	const char *status;
	unsigned n_events;
} expected;

void results_reset(void) {
	memset(accounts, 0, sizeof accounts);
}

static Account *account_of(const Unit *unit) {
	return &accounts[unit_index(unit)];
}

static bool is_open(const ServiceRecord *record) {
	return record && record->intent.action != ACTION_NONE && !record->intent.reported;
}

static void note_unfinished_restart(const Deed *deed) {
	const Unit *unit = deed->unit;
	bool goes_down =
		(unit_is_stopped(unit) || unit->job == ORDER_STOP) && unit->run_began_at < deed->began_at;

	if (deed->action != ACTION_RESTART || !deed->intent_stored || !goes_down ||
	    !deed_has_sent(deed, ORDER_STOP) || deed_has_sent(deed, ORDER_START))
		return;
	if (account_of(unit)->foreign_stop_at > deed->began_at)
		return;
	account_of(unit)->unfinished = deed;
	account_of(unit)->unfinished_run = unit->run;
	cover("crash between stop and start");
}

static void judge_operation_lock(const Deed *deed, const Outcome *outcome) {
	AUTO_FREE char *path = xformat(RUNTIME_DIR "/ops/%s.lock", deed->unit->name);

	if (deed_rival(deed))
		return;
	if (strstr(outcome->message, "operation in progress") || (outcome->acted && runtime_find(path)))
		violation("stuck-lock", "%s is locked after #%u, and no operation runs", deed->unit->name,
			  deed->number);
}

void results_expect(Deed *deed, const Outcome *outcome) {
	if (world.daemon_is_dead)
		return;

	AUTO_FREE char *situation = xformat("result %s", status_names[outcome->status]);
	cover(situation);
	if (deed->resumes && outcome->status == STATUS_OK)
		cover("interrupted restart finished");
	judge_operation_lock(deed, outcome);
	stops_on_result(deed, outcome);
	if (strstr(outcome->message, "pid recycled"))
		cover("signal skipped: pid recycled");
	if (deed->automatic && strstr(outcome->message, "the host is shutting down"))
		cover("action held by a shutdown");

	/* Any other end has an event that says why the unit is down. */
	if (strstr(outcome->message, "operation cancelled"))
		note_unfinished_restart(deed);
	else
		account_of(deed->unit)->unfinished = NULL;

	deed->ended = true;
	expected.deed = deed;
	expected.status = status_names[outcome->status];
	expected.n_events = 0;
}

void results_confirm(void) {
	const Deed *deed = MOVE(expected.deed);

	if (deed && expected.n_events != 1)
		violation("one-result", "#%u has %u result events", deed->number, expected.n_events);
}

static const char *field(const Strings *fields, const char *prefix) {
	FOR_EACH (entry, *fields)
		if (after_prefix(*entry, prefix))
			return after_prefix(*entry, prefix);
	return NULL;
}

static void cover_hold(const Unit *unit, const char *message) {
	static const struct {
		const char *words;
		const char *situation;
	} holds[] = {
		{ "panic mode", "rule held by panic" },
		{ "cooldown", "rule held by the cooldown" },
		{ "rate limit", "rule held by the rate limit" },
		{ "until the init system", "rule held by a transition" },

		{ "dpkg is at work", "rule held by a package manager" },
		{ "maintenance window", "rule held by maintenance" },
		{ "start_grace", "rule held by start_grace" },
		{ "went down with", "rule held by a dependency" },
	};

	for (size_t i = 0; i < COUNT(holds); i++)
		if (strstr(message, holds[i].words))
			cover(holds[i].situation);
	if (account_of(unit)->charged_before_crash && strstr(message, "cooldown"))
		cover("budget carried over a crash");
}

static void count_interruption(const Unit *unit) {
	Account *account = account_of(unit);

	if (MOVE(account->unreported))
		cover("interruption reported");
	/* The journal and the disk cannot be written as one, and a second word is better than none. */
	else if (account->closing_write_lost)
		cover("crash after the result, before it was stored");
	else
		violation("one-result", "%s has a result event that belongs to no operation", unit->name);
}

void oracle_on_journal(const char *message, const Strings *fields) {
	const Unit *unit = unit_find(field(fields, "SERMO_SERVICE="));
	const char *status = field(fields, "SERMO_RESULT=");
	int action = table_index(action_names, field(fields, "SERMO_ACTION=") ?: "");

	if (unit && strstr(message, "the journal cannot say"))
		account_of(unit)->unfinished = NULL;
	if (!unit || !status || action <= ACTION_NONE || streq(field(fields, "SERMO_EVENT="), "cascade"))
		return;
	if (expected.deed && expected.deed->unit == unit) {
		if (action != (int)expected.deed->action || !streq(status, expected.status))
			violation("one-result", "the event of #%u tells of something else",
				  expected.deed->number);
		expected.n_events++;
	} else if (field(fields, "SERMO_RULE=") && streq(status, "blocked")) {
		cover_hold(unit, message);
	} else {
		count_interruption(unit);
	}
}

void oracle_on_storing(const ServiceRecord *record) {
	if (!is_open(record) || !loop_cause || loop_cause->charged_at != 0)
		return;
	loop_cause->charged_at = clock_now();
	if (loop_cause->automatic)
		account_of(loop_cause->unit)->charged_before_crash = false;
}

void oracle_on_stored(const ServiceRecord *record) {
	account_of(unit_find(record->name))->closing_write_lost = false;
	if (is_open(record) && loop_cause)
		loop_cause->intent_stored = true;
}

void oracle_on_write_lost(const ServiceRecord *record) {
	if (record->name && !world.daemon_is_dead)
		stops_on_store_failure(unit_find(record->name));
	if (record->name && !is_open(record))
		account_of(unit_find(record->name))->closing_write_lost = true;
	if (is_open(record) && loop_cause)
		loop_cause->intent_lost = true;
}

static void interrupt(Deed *deed) {
	bool is_on_disk = is_open(disk_record(deed->unit->name));

	deed->ended = true;
	if (deed->intent_stored && !is_on_disk)
		violation("intent", "the intent of #%u has left the disk before its end", deed->number);
	if (deed->charged_at != 0 && is_on_disk)
		account_of(deed->unit)->unreported = deed;
	else if (!deed->acted)
		cover("crash before the intent was stored");
	note_unfinished_restart(deed);
}

void oracle_on_crash(void) {
	FOR_EACH (deed, deeds) {
		account_of((*deed)->unit)->charged_before_crash |= (*deed)->automatic && (*deed)->acted;
		if (!(*deed)->ended)
			interrupt(*deed);
	}
}

void oracle_on_foreign_stop(const Unit *unit) {
	account_of(unit)->foreign_stop_at = clock_now();
	account_of(unit)->unfinished = NULL;
}

void oracle_on_configured(void) {
	for (size_t i = 0; i < UNIT_COUNT; i++)
		if (accounts[i].unreported && world.store_opens && !wishes.setup->profiles[i].absent)
			violation("one-result", "#%u was interrupted, and has no event",
				  accounts[i].unreported->number);
}

void oracle_on_calm(void) {
	for (size_t i = 0; i < UNIT_COUNT; i++) {
		const Account *account = &accounts[i];
		if (account->unfinished && account->unfinished_run == world.units[i].run)
			violation("left-down", "#%u stopped %s, and no daemon has started it or said why not",
				  account->unfinished->number, unit_names[i]);
	}
}
