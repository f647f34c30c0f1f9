#include "check/watch/sighting.h"

#include "base/bytes.h"
#include "base/text.h"
#include "base/user.h"
#include "process/usage.h"

#define SIGHTINGS_MAX ((CHECK_MEMORY_MAX - 2 * sizeof(usec_t)) / sizeof(Sighting))

void sightings_clear(Sightings *sightings) {
	free(sightings->items);
	*sightings = (Sightings){};
}

Sightings sightings_recall(const CheckContext *context) {
	Bytes memory = bytes_of(context->memory ?: &(Buffer){});
	Sightings sightings = { .taken_at = (usec_t)bytes_little_endian(&memory, sizeof(usec_t)) };

	sightings.suspended = (usec_t)bytes_little_endian(&memory, sizeof(usec_t));
	for (const void *bytes; (bytes = bytes_take(&memory, sizeof(Sighting)));)
		memcpy(PUSH(sightings), bytes, sizeof(Sighting));
	return sightings;
}

bool sightings_remember(const Sightings *sightings, CheckResult *result) {
	AUTO(buffer_clear) Buffer memory = {};

	if (sightings->count > SIGHTINGS_MAX) {
		incidents_clear(&result->incidents);
		check_conclude(result, CHECK_UNAVAILABLE,
			       "%zu processes are more than the %zu that one watch can remember",
			       sightings->count, SIGHTINGS_MAX);
		return false;
	}
	buffer_put_little_endian(&memory, sightings->taken_at, sizeof(usec_t));
	buffer_put_little_endian(&memory, sightings->suspended, sizeof(usec_t));
	FOR_EACH (sighting, *sightings)
		buffer_append(&memory, sighting, sizeof *sighting);
	check_remember(result, memory.data, memory.size);
	return true;
}

Sighting sighting_of(const Process *process) {
	const ProcessHandle *handle = &process->stat.handle;

	return (Sighting){ .pid = handle->pid, .start_ticks = handle->start_ticks, .uid = process->uid };
}

const Sighting *sightings_find(const Sightings *sightings, ProcessHandle handle) {
	FOR_EACH (sighting, *sightings)
		if (handle_equals(sighting_handle(sighting), handle))
			return sighting;
	return NULL;
}

usec_t sighting_age(const Sighting *sighting) {
	usec_t age = clock_now() - ticks_to_usec(sighting->start_ticks);

	return MAX(age, 0);
}

bool watch_read_processes(const CheckContext *context, const ProcessTable **ret, CheckResult *result) {
	int r = process_table_since(context->asked_at, ret);

	if (r < 0)
		check_conclude(result, CHECK_UNAVAILABLE, "cannot list the processes: %s", errno_text(r));
	return r >= 0;
}

bool watch_resolve_user(const char *user, uid_t *ret, CheckResult *result) {
	int r = user_resolve(user, ret);

	/* Or a misspelt name would make a watch that never fires look healthy. */
	if (r == -ESRCH)
		check_conclude(result, CHECK_UNAVAILABLE, "there is no user %s", user);
	else if (r < 0)
		check_conclude(result, CHECK_UNAVAILABLE, "cannot look up user %s: %s", user, errno_text(r));
	return r >= 0;
}

Data *sighting_report(const Sighting *sighting, const ProcessReport *report, CheckResult *result) {
	Data *data = check_add_incident(result, "pid %d (%s) %s", sighting->pid, report->name, report->what);

	if (!data)
		return NULL;

	AUTO_FREE char *user = user_name_or_number(sighting->uid);
	data_add_integer(data, "pid", sighting->pid);
	data_add_text(data, "process", report->name);
	data_add_text(data, "user", user);
	data_add_text(data, "change", report->change);
	data_add_integer(data, "age_seconds", sighting_age(sighting) / SECOND);
	data_add_integer(data, "start_ticks", (int64_t)sighting->start_ticks);
	data_add_text(data, "exe", report->exe);
	data_add_integer(data, "uid", sighting->uid);
	return data;
}
