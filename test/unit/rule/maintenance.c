#include "rule/maintenance.h"
#include "base/quantity.h"
#include "support.h"

#define EVERY_DAY (~0U)
#define SATURDAY (1U << 5)
#define AT(hour, minute) ((hour)*60 + (minute))

typedef struct Row {
	const char *now;
	const char *until; /* NULL: closed */
} Row;

static void expect_rows(MaintenanceWindow window, const Row *rows, size_t count) {
	const Maintenance maintenance = { &window, 1 };

	for (size_t i = 0; i < count; i++) {
		usec_t now;
		cr_assert_eq(parse_timestamp(rows[i].now, &now), 0);
		usec_t until = maintenance_open_until(&maintenance, now);
		const Formatted shown = format_timestamp(until);
		cr_expect_str_eq(until ? shown.text : "closed", rows[i].until ?: "closed", "at %s it is %s",
				 rows[i].now, until ? shown.text : "closed");
	}
}

Test(maintenance, follows_the_local_clock_in_winter_and_summer) {
	static const Row rows[] = {
		{ "2027-01-15T02:59:59Z" },
		{ "2027-01-15T03:00:00Z", "2027-01-15T03:30:00Z" },
		{ "2027-01-15T03:29:59Z", "2027-01-15T03:30:00Z" },
		{ "2027-01-15T03:30:00Z" },
		{ "2027-07-15T01:59:59Z" },
		{ "2027-07-15T02:00:00Z", "2027-07-15T02:30:00Z" },
		{ "2027-07-15T03:00:00Z" },
	};
	expect_rows((MaintenanceWindow){ EVERY_DAY, AT(4, 0), AT(4, 30), "Europe/Berlin" }, rows,
		    COUNT(rows));
}

Test(maintenance, one_that_passes_midnight_belongs_to_the_day_it_opens) {
	static const Row rows[] = {
		{ "2027-01-15T23:30:00Z" }, /* a Friday */
		{ "2027-01-16T00:30:00Z" },
		{ "2027-01-16T23:00:00Z", "2027-01-17T01:00:00Z" },
		{ "2027-01-17T00:59:59Z", "2027-01-17T01:00:00Z" },
		{ "2027-01-17T23:30:00Z" },
	};
	expect_rows((MaintenanceWindow){ SATURDAY, AT(23, 0), AT(1, 0), "UTC" }, rows, COUNT(rows));
}

Test(maintenance, equal_times_mean_a_whole_day) {
	static const Row rows[] = {
		{ "2027-01-15T23:59:59Z" },
		{ "2027-01-16T00:00:00Z", "2027-01-17T00:00:00Z" },
		{ "2027-01-17T00:00:00Z" },
	};
	expect_rows((MaintenanceWindow){ SATURDAY, 0, 0, "UTC" }, rows, COUNT(rows));
}

Test(maintenance, a_change_of_the_clocks_never_shortens_a_window) {
	static const Row rows[] = {
		/* 02:00 to 03:00 does not exist on this day. */
		{ "2027-03-28T00:14:59Z" },
		{ "2027-03-28T00:15:00Z", "2027-03-28T01:45:00Z" },
		{ "2027-03-28T01:45:00Z" },
		/* On this one it comes twice. */
		{ "2027-10-31T00:14:59Z" },
		{ "2027-10-31T00:15:00Z", "2027-10-31T01:45:00Z" },
		{ "2027-10-31T01:30:00Z", "2027-10-31T01:45:00Z" },
		{ "2027-10-31T01:45:00Z" },
	};
	expect_rows((MaintenanceWindow){ EVERY_DAY, AT(2, 15), AT(2, 45), "Europe/Berlin" }, rows,
		    COUNT(rows));
}
