#include "check/type.h"

typedef struct ServiceConfig {
	UnitStatus expect;
} ServiceConfig;

static const Field fields[] = {
	{ FIELD(ServiceConfig, expect, choice), .choices = unit_status_names, .required = true,
	  .doc = "The status that the unit must have." },
	{},
};

static void answer(const void *settings, const Knowledge *known, CheckResult *result) {
	const ServiceConfig *config = settings;
	const UnitState *unit = known->unit;

	if (!unit) {
		check_conclude(result, CHECK_UNAVAILABLE, "there is no init system to ask");
		return;
	}
	if (!unit->answered) {
		check_conclude(result, CHECK_UNAVAILABLE, "%s", unit_trouble(unit));
		return;
	}

	AUTO_FREE char *state = unit_state_describe(unit);
	if (unit->status == config->expect)
		check_conclude(result, CHECK_OK, "the unit is %s", state);
	else
		check_conclude(result, CHECK_NOT_OK, "the unit is %s, not %s", state,
			       unit_status_names[config->expect]);
	check_add_text(result, "status", unit_status_names[unit->status]);
}

const CheckType check_service = {
	.name = "service",
	.doc = "The init system reports the expected status for the service's unit.",
	.data = "status",
	.place = PLACE_SERVICE,
	.config_size = sizeof(ServiceConfig),
	.fields = fields,
	.answer = answer,
};
