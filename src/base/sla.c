#include "base/sla.h"

const SlaWindow sla_windows[N_SLA_WINDOWS] = {
	{ "hour", HOUR }, { "day", DAY }, { "week", 7 * DAY }, { "month", 30 * DAY }, { "year", 365 * DAY },
};
