#include "base/host-init.h"
#include "base/text.h"
#include "check/threshold.h"
#include "check/tool.h"
#include "init/init.h"
#include "systemd/api.h"

/* So that the list is not cut off in the middle of a name. */
#define LIST_LENGTH_MAX 250

typedef struct FailedUnitsConfig {
	unsigned backend;
	Threshold count;
} FailedUnitsConfig;

static const Field fields[] = {
	{ FIELD(FailedUnitsConfig, backend, choice), .choices = init_choice_names, .fallback = "auto",
	  .doc = "The init system to ask." },
	{ FIELD(FailedUnitsConfig, count, threshold),
	  .doc = "The comparison with their number; by default above 0." },
	{},
};

static bool ask_systemd(const CheckContext *context, Strings *units, CheckResult *result) {
	AUTO(sd_bus_close_unref) sd_bus *bus = NULL;
	AUTO(sd_bus_message_unref) sd_bus_message *reply = NULL;
	const char *name;

	int r = systemd_connect(&bus);
	if (r >= 0)
		r = sd_bus_set_method_call_timeout(bus, MAX(context->deadline - clock_now(), 1));
	if (r >= 0)
		r = sd_bus_call_method(bus, SYSTEMD_NAME, SYSTEMD_PATH, SYSTEMD_MANAGER, "ListUnitsFiltered",
				       NULL, &reply, "as", 1, "failed");
	if (r >= 0)
		r = sd_bus_message_enter_container(reply, 'a', "(ssssssouso)");
	while (r > 0 && (r = sd_bus_message_read(reply, "(ssssssouso)", &name, NULL, NULL, NULL, NULL, NULL,
						 NULL, NULL, NULL, NULL)) > 0)
		strings_add(units, name);
	if (r < 0)
		check_conclude(result, CHECK_UNAVAILABLE, "cannot ask systemd: %s", errno_text(r));
	return r >= 0;
}

/*
 * Debian's OpenRC keeps no record of a service's daemon, and so calls it started for ever. Our own backend
 * goes by the process, if this build has one.
 */
static bool has_died_unnoticed(const char *name) {
	AUTO(unit_state_clear) UnitState state = {};
	const BackendType *openrc;
	Inspector *inspector;

	if (name_problem(name) || init_select("openrc", 0, &openrc, NULL) < 0 ||
	    openrc->inspector_open(&inspector, NULL) < 0)
		return false;
	openrc->inspect(inspector, name, &state, NULL);
	openrc->inspector_close(inspector);
	return state.status == UNIT_FAILED;
}

/* A service's line is " NAME   [  STATE  ]", once for each runlevel that it is in. */
static bool ask_openrc(const CheckContext *context, Strings *units, CheckResult *result) {
	static const char *const argv[] = { "rc-status", "--all", "--nocolor", NULL };
	AUTO(command_result_clear) CommandResult finished = {};

	if (!tool_run(&(Tool){ argv, "openrc" }, context, &finished, result))
		return false;
	if (!strcasestr(buffer_text(&finished.output), "runlevel:")) {
		check_conclude(result, CHECK_UNAVAILABLE, "rc-status listed no runlevel (exit status %d)",
			       finished.code);
		return false;
	}
	for (char *rest = finished.output.data; rest;) {
		char *state = text_trim(strsep(&rest, "\n"));
		const char *name = strsep(&state, " ");

		if (clock_now() >= context->deadline) {
			check_conclude(result, CHECK_UNAVAILABLE,
				       "the time ran out while looking at the services");
			return false;
		}
		if (!state || strings_contains(units, name))
			continue;
		if (strstr(state, " crashed") || (strstr(state, " started") && has_died_unnoticed(name)))
			strings_add(units, name);
	}
	return true;
}

static char *list_names(const Strings *units) {
	Buffer list = {};

	FOR_EACH (name, *units) {
		buffer_separate(&list, ", ");
		if (list.size > 0 && list.size + strlen(*name) > LIST_LENGTH_MAX) {
			buffer_printf(&list, "and %td more", units->items + units->count - name);
			break;
		}
		buffer_puts(&list, *name);
	}
	return buffer_take(&list);
}

static void run(const void *settings, const CheckContext *context, CheckResult *result) {
	const FailedUnitsConfig *config = settings;
	const Threshold count = config->count.is_set ? config->count : THRESHOLD_ABOVE_ZERO;
	const char *backend = config->backend ? init_choice_names[config->backend] : host_init_name();
	AUTO(strings_clear) Strings units = {};

	check_add_text(result, "backend", backend);
	if (streq(backend, "none")) {
		check_conclude(result, CHECK_UNAVAILABLE, "there is no init system to ask");
		return;
	}
	if (!(streq(backend, "systemd") ? ask_systemd : ask_openrc)(context, &units, result))
		return;
	strings_sort(&units);

	AUTO_FREE char *names = list_names(&units);
	readings_judge(&(Reading){ "count", "the number of failed units", &count, (double)units.count }, 1,
		       result);
	check_add_text(result, "units", names);
	if (units.count > 0)
		check_conclude(result, result->status, "%s: %s", result->message, names);
}

const CheckType check_failed_units = {
	.name = "failed_units",
	.doc = "The number of units that have failed, or under OpenRC crashed, compares true.",
	.data = "backend count units value",
	.style = STYLE_CONDITION,
	.privilege = PRIVILEGE_HOST,
	.config_size = sizeof(FailedUnitsConfig),
	.fields = fields,
	.is_host_wide = check_always_host_wide,
	.run = run,
};
