/*
 * Reads a running service one property at a time. Asked for all at once, systemd also works out
 * UnitFileState, by going through every unit file: with a thousand services that keeps it busy for seconds
 * after each daemon-reload.
 *
 * The answers belong together if the time of the unit's last change is the same before and after them.
 * Otherwise, and for a unit that systemd might load anew for each call, it asks for all at once after all.
 */

#include "base/text.h"
#include "systemd/internal.h"

static const PropertyName last_change = { SYSTEMD_UNIT, "StateChangeTimestampMonotonic" };

typedef struct Glance {
	Pending pending;
	Systemd *systemd;
	const char *unit;
	Pending *call;
	uint64_t changed_at;
	size_t n_read;
	UnitState state;
	UnitStateFn done;
	void *userdata;
} Glance;

static void cancel(Pending *pending) {
	Glance *glance = CONTAINER_OF(pending, Glance, pending);

	pending_cancel(&glance->call);
	unit_state_clear(&glance->state);
	free(glance);
}

static void finish(const UnitState *state, void *userdata) {
	Glance *glance = userdata;

	glance->call = NULL;
	glance->done(state, glance->userdata);
	cancel(&glance->pending);
}

static void ask(Glance *glance, PropertyName property, CallDoneFn done) {
	glance->call =
		connection_read_property(glance->systemd->connection, glance->unit, property, done, glance);
}

static void fall_back(Glance *glance, CallEnd end) {
	if (end == CALL_ANSWERED)
		glance->call = systemd_query(&glance->systemd->backend, glance->unit, finish, glance);
	else
		finish(&(UnitState){}, glance);
}

static bool has_value(sd_bus_message *reply) {
	return reply && !sd_bus_message_is_method_error(reply, NULL);
}

/* 0 if it is not known. */
static uint64_t read_moment(sd_bus_message *reply) {
	uint64_t moment = 0;

	if (has_value(reply))
		sd_bus_message_read(reply, "v", "t", &moment);
	return moment;
}

static void on_last_look(CallEnd end, sd_bus_message *reply, void *userdata) {
	Glance *glance = userdata;

	if (read_moment(reply) == glance->changed_at)
		finish(&glance->state, glance);
	else
		fall_back(glance, end);
}

static void on_property(CallEnd end, sd_bus_message *reply, void *userdata);

static void ask_next(Glance *glance) {
	PropertyName property;

	if (systemd_name_property(glance->n_read, &property))
		ask(glance, property, on_property);
	else
		ask(glance, last_change, on_last_look);
}

/* ActiveState is the first. An older systemd lacks a few of the others. */
static void on_property(CallEnd end, sd_bus_message *reply, void *userdata) {
	Glance *glance = userdata;
	size_t index = glance->n_read++;
	bool is_read =
		has_value(reply)
			? systemd_read_property(reply, index, &glance->state) >= 0
			: reply && sd_bus_message_is_method_error(reply, SD_BUS_ERROR_UNKNOWN_PROPERTY);

	if (is_read && glance->state.status == UNIT_ACTIVE)
		ask_next(glance);
	else
		fall_back(glance, end);
}

static void on_first_look(CallEnd end, sd_bus_message *reply, void *userdata) {
	Glance *glance = userdata;

	glance->changed_at = read_moment(reply);
	if (glance->changed_at > 0)
		ask_next(glance);
	else
		fall_back(glance, end);
}

Pending *systemd_glance(Systemd *systemd, const char *unit, UnitStateFn done, void *userdata) {
	if (!ends_with(unit, ".service"))
		return systemd_query(&systemd->backend, unit, done, userdata);

	Glance *glance = NEW(Glance);
	*glance = (Glance){
		.pending.cancel = cancel, .systemd = systemd, .unit = unit, .done = done, .userdata = userdata
	};
	ask(glance, last_change, on_first_look);
	return &glance->pending;
}
