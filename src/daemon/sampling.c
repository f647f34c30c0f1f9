#include "daemon/sampling.h"

#include "daemon/history.h"
#include "daemon/meters.h"
#include "daemon/publish.h"

/* How late the next cycle may end, for a slow check say, before the time counts as unobserved. */
#define LATENESS_MAX (10 * SECOND)

typedef struct Sampling {
	const Service *service;
	const Facts *facts;
	Ledger *ledger;
	usec_t now;
	Sighting sighting; /* of the service */
	usec_t slowest;    /* of the checks that ran in this cycle, or -1 */
} Sampling;

usec_t sampling_validity(usec_t interval) {
	return interval + MIN(interval, LATENESS_MAX);
}

/* No check's name has a colon. */
char *sampling_band_series(const Check *check, const char *field) {
	return xformat("%s:%s", check->name, field);
}

void sampling_note_bands(History *history, const char *key, const Check *check, const CheckResult *result,
			 usec_t valid_for, usec_t now) {
	FOR_EACH (band, check->bands) {
		AUTO_FREE char *series = sampling_band_series(check, band->field);
		int is_fine = result->status == CHECK_UNAVAILABLE ? -ENODATA : band_judge(band, result);
		Sighting sighting = { .valid_for = valid_for };

		if (is_fine >= 0)
			sighting.standing = is_fine ? STANDING_UP : STANDING_DOWN;
		ledger_observe(history_ledger(history), &(SeriesName){ SERIES_CHECK, key, series }, &sighting,
			       now);
	}
}

bool sampling_needs_surroundings(const Service *service) {
	return service->manager->history && service->cycle.running == CYCLE_GRID &&
	       service->spec->maintenance.count > 0;
}

static Standing judge_service(const Service *service, const Facts *facts) {
	const Surroundings *surroundings = &facts->surroundings;
	const StateFacts state =
		summarise(&service->manager->site, service->spec, &facts->unit, &facts->findings);

	if (surroundings->maintenance_until > 0)
		return STANDING_MAINTENANCE;
	if (surroundings->shutting_down || (service->spec->maintenance.count > 0 && !surroundings->known))
		return STANDING_UNKNOWN;
	/* A unit that is down is downtime even if no check asks about it. */
	if (state.required_fails || service->published.state == STATE_FAILED)
		return STANDING_DOWN;
	return state.required_unavailable || (state.has_backend && state.unit == UNIT_UNKNOWN)
		       ? STANDING_UNKNOWN
		       : STANDING_UP;
}

static void measure_check(Sampling *sampling, const Check *check, const CheckResult *result) {
	SeriesName name = { SERIES_CHECK, sampling->service->record.name, check->name };
	const Datum *value = check->unit ? check_find_datum(result, "value") : NULL;

	if (result->status == CHECK_UNAVAILABLE || result->status == CHECK_SKIPPED)
		return;
	/* What the daemon answers from memory takes no time. */
	if (!check->type->answer) {
		ledger_measure(sampling->ledger, &name, (double)result->latency / MSEC, sampling->now);
		sampling->slowest = MAX(sampling->slowest, result->latency);
	}
	name.kind = SERIES_VALUE;
	if (value && value->kind != DATUM_TEXT)
		ledger_measure(sampling->ledger, &name,
			       value->kind == DATUM_REAL ? value->real : (double)value->integer,
			       sampling->now);
}

static void sample_check(Sampling *sampling, const Check *check, const Finding *finding) {
	const SeriesName name = { SERIES_CHECK, sampling->service->record.name, check->name };
	bool counts = finding->known && sampling->sighting.standing != STANDING_MAINTENANCE &&
		      !sampling->facts->surroundings.shutting_down;
	Observation seen = counts ? check_observe(check, &finding->result) : OBSERVED_NOTHING;
	Sighting sighting = { .valid_for = sampling->sighting.valid_for };

	if (seen == OBSERVED_HEALTHY || seen == OBSERVED_FAILING)
		sighting.standing = seen == OBSERVED_HEALTHY ? STANDING_UP : STANDING_DOWN;
	ledger_observe(sampling->ledger, &name, &sighting, sampling->now);
	if (counts)
		sampling_note_bands(sampling->service->manager->history, name.service, check,
				    &finding->result, sighting.valid_for, sampling->now);

	if (seen == OBSERVED_FAILING && check_result_is_required(check, &finding->result) &&
	    !sampling->sighting.check) {
		sampling->sighting.check = check->name;
		sampling->sighting.message = finding->result.message;
	}
	/* A result that serves from the cache has been measured before. */
	if (finding->known && finding->age == 0)
		measure_check(sampling, check, &finding->result);
}

void sampling_note_cycle(Service *service, const Facts *facts) {
	History *history = service->manager->history;
	const ServiceSpec *spec = service->spec;
	const SeriesName name = { SERIES_SERVICE, service->record.name };

	if (!history)
		return;
	Sampling sampling = {
		.service = service,
		.facts = facts,
		.ledger = history_ledger(history),
		.now = history_now(history),
		.sighting = { .standing = judge_service(service, facts),
			      .valid_for = sampling_validity(spec->interval),
			      .message = service->published.reason },
		.slowest = -1,
	};
	for (size_t i = 0; i < spec->checks.count; i++)
		if (spec->checks.items[i].section == SECTION_CHECKS)
			sample_check(&sampling, &spec->checks.items[i].check, &facts->findings.items[i]);

	ledger_observe(sampling.ledger, &name, &sampling.sighting, sampling.now);
	if (sampling.slowest >= 0)
		ledger_measure(sampling.ledger, &name, (double)sampling.slowest / MSEC, sampling.now);
	meters_read(history_meters(history), service);
}

void sampling_note_pause(History *history, const char *key, bool is_configured, bool is_monitored) {
	bool paused = is_configured && !is_monitored;

	if (!history)
		return;
	Ledger *ledger = history_ledger(history);
	if (!is_configured || paused != ledger_is_paused(ledger, key))
		ledger_interrupt(ledger, key, paused, history_now(history));
}

void sampling_note_monitoring(const Service *service) {
	sampling_note_pause(service->manager->history, service->record.name, service->spec != NULL,
			    service_is_monitored(service));
}
