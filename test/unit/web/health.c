#include "web/health.h"

#include "support.h"

Test(health, it_is_ready_from_the_first_cycles_until_it_stops_and_in_panic_too) {
	static const struct {
		const char *daemon;
		bool ready;
		const char *status;
	} rows[] = {
		{ "{}", false, "starting" },
		{ "{\"panic\": true}", false, "starting" },
		{ "{\"ready\": true}", true, "ok" },
		{ "{\"ready\": true, \"panic\": true}", true, "panic mode" },
		{ "{\"ready\": true, \"panic\": true, \"stopping\": true}", false, "shutting_down" },
		{ "{\"stopping\": true}", false, "shutting_down" },
	};

	for (size_t i = 0; i < COUNT(rows); i++) {
		AUTO_JSON json_t *daemon = json_loads(rows[i].daemon, 0, NULL);
		AUTO_JSON json_t *readiness = compose_readiness(daemon);

		cr_expect_eq(get_bool(readiness, "ready"), rows[i].ready, "%s", rows[i].daemon);
		cr_expect_str_eq(get_text(readiness, "status"), rows[i].status, "%s", rows[i].daemon);
	}
}
