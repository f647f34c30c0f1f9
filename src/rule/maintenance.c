#include "rule/maintenance.h"

#include <time.h>

#define SECONDS_PER_DAY 86400
#define THURSDAY 3 /* the weekday of the epoch */

static time_t offset_at(time_t moment) {
	struct tm parts = {};

	localtime_r(&moment, &parts);
	return parts.tm_gmtoff;
}

/* The moment at which the local clock shows `reading`, which counts seconds as if it were UTC. */
static time_t moment_of(time_t reading, bool later) {
	time_t before = offset_at(reading - SECONDS_PER_DAY);
	time_t after = offset_at(reading + SECONDS_PER_DAY);
	bool fits_before = offset_at(reading - before) == before;
	bool fits_after = offset_at(reading - after) == after;

	if (fits_before != fits_after)
		return reading - (fits_before ? before : after);
	return reading - (later ? MIN(before, after) : MAX(before, after));
}

static time_t closes_at(const MaintenanceWindow *window, time_t now) {
	time_t today = (now + offset_at(now)) / SECONDS_PER_DAY;
	time_t end = 0;

	/* Tomorrow's may open early, where midnight is the time that the clocks skip. */
	for (time_t day = today - 1; day <= today + 1; day++) {
		time_t last_day = window->to > window->from ? day : day + 1;
		time_t opens = moment_of(day * SECONDS_PER_DAY + window->from * 60, false);
		time_t closes = moment_of(last_day * SECONDS_PER_DAY + window->to * 60, true);
		if ((window->days & (1U << (day + THURSDAY) % 7)) && opens <= now && now < closes)
			end = closes;
	}
	return end;
}

static void use_timezone(const char *name) {
	AUTO_FREE char *value = name ? xformat(":%s", name) : NULL;

	if (value)
		setenv("TZ", value, true);
	else
		unsetenv("TZ");
	tzset();
}

usec_t maintenance_open_until(const Maintenance *maintenance, usec_t wall) {
	time_t end = 0;

	FOR_EACH (window, *maintenance) {
		use_timezone(window->timezone);
		time_t closes = closes_at(window, wall / SECOND);
		end = MAX(end, closes);
	}
	if (maintenance->count > 0)
		use_timezone(NULL);
	return end * SECOND;
}

void maintenance_encode(const Maintenance *maintenance, Buffer *message) {
	wire_put_int(message, (int64_t)maintenance->count);
	FOR_EACH (window, *maintenance) {
		wire_put_int(message, window->days);
		wire_put_int(message, window->from);
		wire_put_int(message, window->to);
		wire_put_text(message, window->timezone);
	}
}

Maintenance maintenance_decode(Arena *arena, Wire *wire) {
	Maintenance maintenance = {};

	for (size_t left = wire_get_count(wire); left > 0; left--) {
		MaintenanceWindow *window = ARENA_PUSH(arena, maintenance);
		window->days = wire_get_int(wire);
		window->from = wire_get_int(wire);
		window->to = wire_get_int(wire);
		window->timezone = wire_get_text(wire);
	}
	return maintenance;
}
