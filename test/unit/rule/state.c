#include "rule/state.h"

#include "support.h"

#define SEEN(status) .observed = true, .has_backend = true, .unit = UNIT_##status

Test(state, is_the_first_that_fits) {
	static const struct {
		const char *want;
		StateFacts facts;
	} rows[] = {
		{ "disabled", { .disabled = true, .paused = true } },
		{ "starting", { .unit = UNIT_ACTIVE } },
		{ "starting", { .unit = UNIT_FAILED, .process_found = true } },
		{ "active", { .unit = UNIT_ACTIVE, .process_found = true } },
		{ "warning", { SEEN(FAILED), .exact_process_found = true, .function_confirmed = true } },
		{ "failed", { SEEN(FAILED), .process_found = true, .function_confirmed = true } },
		{ "failed", { SEEN(FAILED), .exact_process_found = true } },
		{ "started", { .paused = true, .unit = UNIT_ACTIVE, .required_fails = true } },
		{ "stopped", { SEEN(FAILED), .paused = true } },
		{ "failed", { SEEN(INACTIVE) } },
		{ "failed", { SEEN(ACTIVE), .required_fails = true, .check_warns = true } },
		{ "warning", { SEEN(ACTIVE), .check_warns = true } },
		{ "monitored", { SEEN(ACTIVE) } },
		{ "monitored", { SEEN(ACTIVE), .expects_process = true, .process_found = true } },
		{ "active", { SEEN(ACTIVE), .checks_pending = true, .process_found = true } },
		{ "active", { SEEN(UNKNOWN), .process_found = true } },
		{ "warning", { SEEN(ACTIVE), .expects_process = true } },
		{ "collecting", { SEEN(ACTIVE), .checks_pending = true } },
		{ "collecting", { SEEN(UNKNOWN) } },
		/* Without a backend. */
		{ "monitored", { .observed = true, .unit = UNIT_UNKNOWN, .expects_process = true } },
		{ "failed", { .observed = true, .unit = UNIT_UNKNOWN, .required_fails = true } },
	};

	for (size_t i = 0; i < COUNT(rows); i++)
		cr_expect_str_eq(service_state_names[state_decide(&rows[i].facts)], rows[i].want, "row %zu",
				 i);
}

Test(state, health_needs_an_active_unit_and_every_required_check) {
	static const struct {
		bool want;
		StateFacts facts;
	} rows[] = {
		{ true, { SEEN(ACTIVE) } },
		{ true, { SEEN(ACTIVE), .check_warns = true } },
		{ true, { .observed = true, .unit = UNIT_UNKNOWN } },
		{ false, { SEEN(UNKNOWN) } },
		{ false, { SEEN(ACTIVE), .required_fails = true } },
		{ false, { SEEN(ACTIVE), .required_unavailable = true } },
		{ false, { SEEN(ACTIVE), .checks_pending = true } },
	};

	for (size_t i = 0; i < COUNT(rows); i++)
		cr_expect_eq(state_is_healthy(&rows[i].facts), rows[i].want, "row %zu", i);
}
