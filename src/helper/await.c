/* Waits until sermod finds a service healthy. The private socket activates nothing, so no boot can deadlock.
 */

#include "base/bus-names.h"
#include "base/bus.h"
#include "base/error.h"
#include "base/log.h"
#include "base/quantity.h"
#include "base/text.h"
#include "helper/helper.h"
#include "systemd/api.h"

#define PROBE_INTERVAL (500 * MSEC)

typedef struct Wait {
	const char *service;
	const char *unit;
	const char *own_unit;
	char *socket;
	char *object;
	usec_t deadline;
	sd_bus *bus;
	char *obstacle; /* as of the latest answer */
} Wait;

static void wait_clear(Wait *wait) {
	free(wait->socket);
	free(wait->object);
	sd_bus_close_unref(wait->bus);
	free(wait->obstacle);
}
DEFINE_AUTO_CLEAR(Wait, wait_clear)

/* The first required check that does not pass, from a Probe's reply. */
static char *first_failure(sd_bus_message *reply) {
	int r = sd_bus_message_enter_container(reply, 'a', "a{sv}");

	while (r >= 0 && (r = sd_bus_message_enter_container(reply, 'a', "{sv}")) > 0) {
		const char *name = "";
		const char *message = "";
		int ok = true;
		int optional = false;

		while (r >= 0 && sd_bus_message_enter_container(reply, 'e', "sv") > 0) {
			const char *key = NULL;
			sd_bus_message_read(reply, "s", &key);
			if (streq(key, "check") || streq(key, "message"))
				sd_bus_message_read(reply, "v", "s", streq(key, "check") ? &name : &message);
			else if (streq(key, "ok") || streq(key, "optional"))
				sd_bus_message_read(reply, "v", "b", streq(key, "ok") ? &ok : &optional);
			else
				sd_bus_message_skip(reply, "v");
			r = sd_bus_message_exit_container(reply);
		}
		if (!ok && !optional)
			return xformat("check %s: %s", name, message);
		r = sd_bus_message_exit_container(reply);
	}
	return NULL;
}

/* 1 if it is healthy, 0 if not, and -ENOTCONN if sermod is not there. */
static int probe(Wait *wait) {
	AUTO(sd_bus_message_unref) sd_bus_message *reply = NULL;
	AUTO(sd_bus_error_free) sd_bus_error error = {};
	int healthy = false;

	if (!wait->bus) {
		if (bus_connect_socket(wait->socket, &wait->bus) < 0)
			return -ENOTCONN;
		replace_string(&wait->obstacle, NULL);
	}
	sd_bus_set_method_call_timeout(wait->bus, MAX(wait->deadline - clock_now(), PROBE_INTERVAL));
	int r = sd_bus_call_method(wait->bus, NULL, wait->object, SERVICE_INTERFACE, "Probe", &error, &reply,
				   "");
	if (r >= 0 && sd_bus_message_read(reply, "b", &healthy) >= 0)
		replace_string(&wait->obstacle, first_failure(reply));
	else if (sd_bus_error_has_name(&error, SD_BUS_ERROR_UNKNOWN_OBJECT))
		replace_string(&wait->obstacle,
			       xstrdup("sermod does not know it; run 'sermoctl daemon reload'"));
	else if (!wait->obstacle && r == -ETIMEDOUT)
		wait->obstacle = xstrdup("its checks have not ended");
	else if (!wait->obstacle)
		wait->obstacle = xformat("its checks gave no answer (%s)", error.message ?: errno_text(r));

	/* Signals come unasked, and would pile up. */
	while ((r = sd_bus_process(wait->bus, NULL)) > 0)
		continue;
	if (r < 0 || sd_bus_is_open(wait->bus) <= 0)
		wait->bus = sd_bus_close_unref(wait->bus);
	return healthy;
}

/* Into the journal of each unit whose start this holds up. */
static void tell_waiters(const Wait *wait, int priority, const char *message) {
	AUTO(unit_state_clear) UnitState own = look_at_unit(wait->own_unit);
	bool has_told = false;

	FOR_EACH (name, own.relations[RELATION_REQUIRED_BY]) {
		AUTO(unit_state_clear) UnitState waiter = look_at_unit(*name);
		if (waiter.has_job)
			log_about_unit(*name, priority, "%s: %s", *name, message);
		has_told |= waiter.has_job;
	}
	if (!has_told)
		log_entry(priority, message, NULL);
}

/*
 * A masked sermod, or a mistake in some other service's file, must not keep applications down. systemd's own
 * word then has to do. One that is merely stopped or restarting is waited for.
 */
static bool passes_without_sermod(Wait *wait) {
	AUTO(unit_state_clear) UnitState sermod = look_at_unit("sermod.service");
	AUTO(unit_state_clear) UnitState unit = {};
	bool is_hopeless =
		sermod.answered && !sermod.has_job && (!sermod.loaded || sermod.status == UNIT_FAILED);

	replace_string(&wait->obstacle, xstrdup("sermod is not running"));
	if (!is_hopeless)
		return false;
	unit = look_at_unit(wait->unit);
	if (unit.status != UNIT_ACTIVE || unit.has_job)
		return false;

	AUTO_FREE char *state = unit_state_describe(&sermod);
	AUTO_FREE char *message =
		xformat("%s is active, and that must do: its checks cannot run while sermod.service is %s",
			wait->unit, state);
	tell_waiters(wait, LOG_WARNING, message);
	return true;
}

static void report_timeout(const Wait *wait, usec_t timeout) {
	AUTO(unit_state_clear) UnitState unit = look_at_unit(wait->unit);
	AUTO_FREE char *state = unit_state_describe(&unit);
	AUTO_FREE char *message = xformat("not started: %s is not healthy after %s (%s is %s%s%s)",
					  wait->service, format_duration(timeout).text, wait->unit, state,
					  wait->obstacle ? "; " : "", wait->obstacle ?: "");

	tell_waiters(wait, LOG_ERR, message);
}

int run_await(const Errand *errand) {
	AUTO(wait_clear)
	Wait wait = {
		.service = errand->service,
		.unit = errand->arguments[0],
		.own_unit = errand->arguments[2],
		.socket = xformat("%s/bus", errand->runtime),
	};
	usec_t timeout;
	Error error;

	if (parse_duration(errand->arguments[1], &timeout, &error) < 0) {
		log_error("Invalid timeout: %s", error.message);
		return EXIT_USAGE;
	}
	if (sd_bus_path_encode(SERVICES_PATH, wait.service, &wait.object) < 0)
		out_of_memory();

	wait.deadline = clock_now() + timeout;
	do {
		usec_t began = clock_now();
		int r = probe(&wait);
		if (r > 0 || (r == -ENOTCONN && passes_without_sermod(&wait)))
			return EXIT_OK;
		clock_sleep_until(MIN(began + PROBE_INTERVAL, wait.deadline));
	} while (clock_now() < wait.deadline);

	report_timeout(&wait, timeout);
	return EXIT_NO;
}
