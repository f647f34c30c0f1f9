#include "systemd/api.h"

#include <unistd.h>

#include "base/text.h"

#define PRIVATE_SOCKET "/run/systemd/private"
#define RELOAD_TIMEOUT (60 * SECOND)
#define UNIT_NAME_LENGTH_MAX 255
#define UNIT_NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789:-_.\\@"

int systemd_connect(sd_bus **ret) {
	if (geteuid() != 0 || access(PRIVATE_SOCKET, F_OK) < 0)
		return sd_bus_open_system(ret);
	return bus_connect_socket(PRIVATE_SOCKET, ret);
}

int systemd_reload(Error *error) {
	AUTO(sd_bus_close_unref) sd_bus *bus = NULL;
	AUTO(sd_bus_error_free) sd_bus_error cause = {};

	int r = systemd_connect(&bus);
	if (r >= 0)
		r = sd_bus_set_method_call_timeout(bus, RELOAD_TIMEOUT);
	if (r >= 0)
		r = sd_bus_call_method(bus, SYSTEMD_NAME, SYSTEMD_PATH, SYSTEMD_MANAGER, "Reload", &cause,
				       NULL, "");
	return r < 0 ? error_set(error, r, "systemd did not reload: %s", cause.message ?: errno_text(r)) : 0;
}

char *systemd_unit_name(const char *name) {
	static const char *const suffixes[] = {
		".service", ".socket", ".target", ".device", ".mount", ".automount",
		".swap",    ".timer",  ".path",   ".slice",  ".scope", NULL,
	};
	bool has_suffix = table_index(suffixes, strrchr(name, '.') ?: "") >= 0;
	AUTO_FREE char *unit = xformat("%s%s", name, has_suffix ? "" : ".service");
	const char *suffix = strrchr(unit, '.');

	bool is_template = suffix > unit && suffix[-1] == '@';
	if (suffix == unit || is_template || unit[strspn(unit, UNIT_NAME_CHARACTERS)] ||
	    strlen(unit) > UNIT_NAME_LENGTH_MAX)
		return NULL;
	return MOVE(unit);
}

char *systemd_fence_name(const char *unit) {
	return xformat(FENCE_PREFIX "%s", unit);
}

bool systemd_unit_is_generated(const char *unit) {
	return after_prefix(unit, FENCE_PREFIX) || (after_prefix(unit, HEALTHY_PREFIX) && strchr(unit, '@'));
}

char *systemd_unit_path(const char *unit) {
	char *path = NULL;

	if (sd_bus_path_encode(SYSTEMD_PATH "/unit", unit, &path) < 0)
		out_of_memory();
	return path;
}

typedef struct Property {
	PropertyName name;
	const char *signature;
	int (*read)(sd_bus_message *message, void *target, size_t size);
	size_t offset;
	size_t size;
} Property;

static int read_word(sd_bus_message *message, void *target, size_t size) {
	const char *text;

	int r = sd_bus_message_read(message, "s", &text);
	if (r >= 0)
		text_copy(target, size, text);
	return r;
}

static int read_string(sd_bus_message *message, void *target, size_t size) {
	const char *text;

	int r = sd_bus_message_read(message, "s", &text);
	if (r >= 0)
		replace_string(target, *text ? xstrdup(text) : NULL);
	return r;
}

/* The generator's units come and go with those that they serve, and are nobody's cause or dependent. */
static int read_relatives(sd_bus_message *message, void *target, size_t size) {
	const char *text;

	strings_clear(target);
	int r = sd_bus_message_enter_container(message, 'a', "s");
	while (r >= 0 && (r = sd_bus_message_read(message, "s", &text)) > 0)
		if (!systemd_unit_is_generated(text))
			strings_add(target, text);
	return r < 0 ? r : sd_bus_message_exit_container(message);
}

static int read_boolean(sd_bus_message *message, void *target, size_t size) {
	int value = 0;

	int r = sd_bus_message_read(message, "b", &value);
	*(bool *)target = value;
	return r;
}

static int read_pid(sd_bus_message *message, void *target, size_t size) {
	return sd_bus_message_read(message, "u", target);
}

/* A suspend since then makes the moment seem later than it was, which only lengthens a grace. */
static int read_moment(sd_bus_message *message, void *target, size_t size) {
	uint64_t monotonic = 0;

	int r = sd_bus_message_read(message, "t", &monotonic);
	*(usec_t *)target = monotonic > 0 ? (usec_t)monotonic + clock_suspended() : 0;
	return r;
}

static int read_job(sd_bus_message *message, void *target, size_t size) {
	uint32_t id = 0;

	int r = sd_bus_message_read(message, "(uo)", &id, NULL);
	*(bool *)target = id != 0;
	return r;
}

static int read_enabled(sd_bus_message *message, void *target, size_t size) {
	const char *text = "";

	int r = sd_bus_message_read(message, "s", &text);
	*(bool *)target = after_prefix(text, "enabled");
	return r;
}

static int read_keeps_process(sd_bus_message *message, void *target, size_t size) {
	const char *type = "";

	int r = sd_bus_message_read(message, "s", &type);
	*(bool *)target = !streq(type, "oneshot");
	return r;
}

static int read_exited(sd_bus_message *message, void *target, size_t size) {
	const char *sub_state = "";

	int r = sd_bus_message_read(message, "s", &sub_state);
	*(bool *)target = streq(sub_state, "exited");
	return r;
}

static int read_invocation(sd_bus_message *message, void *target, size_t size) {
	const void *bytes = NULL;
	size_t n_bytes = 0;
	sd_id128_t id;

	int r = sd_bus_message_read_array(message, 'y', &bytes, &n_bytes);
	*(char *)target = '\0';
	if (r >= 0 && n_bytes == sizeof id) {
		memcpy(&id, bytes, sizeof id);
		sd_id128_to_string(id, target);
	}
	return r;
}

#define MEMBER(member) offsetof(UnitState, member), sizeof(__typeof__(((UnitState *)NULL)->member))

static const Property properties[] = {
	{ { SYSTEMD_UNIT, "ActiveState" }, "s", read_word, MEMBER(active_state) },
	{ { SYSTEMD_UNIT, "ActiveEnterTimestampMonotonic" }, "t", read_moment, MEMBER(started_at) },
	{ { SYSTEMD_UNIT, "ActiveExitTimestampMonotonic" }, "t", read_moment, MEMBER(stopping_at) },
	{ { SYSTEMD_UNIT, "InactiveExitTimestampMonotonic" }, "t", read_moment, MEMBER(starting_at) },
	{ { SYSTEMD_UNIT, "CanReload" }, "b", read_boolean, MEMBER(can_reload) },
	{ { SYSTEMD_SERVICE, "ControlGroup" }, "s", read_string, MEMBER(cgroup) },
	{ { SYSTEMD_UNIT, "Id" }, "s", read_string, MEMBER(id) },
	{ { SYSTEMD_UNIT, "InvocationID" }, "ay", read_invocation, MEMBER(invocation) },
	{ { SYSTEMD_UNIT, "Job" }, "(uo)", read_job, MEMBER(has_job) },
	{ { SYSTEMD_SERVICE, "KillMode" }, "s", read_word, MEMBER(kill_mode) },
	{ { SYSTEMD_UNIT, "LoadState" }, "s", read_word, MEMBER(load_state) },
	{ { SYSTEMD_SERVICE, "MainPID" }, "u", read_pid, MEMBER(main_pid) },
	{ { SYSTEMD_SERVICE, "Result" }, "s", read_word, MEMBER(result) },
	{ { SYSTEMD_SERVICE, "SendSIGKILL" }, "b", read_boolean, MEMBER(send_sigkill) },
	{ { SYSTEMD_UNIT, "SubState" }, "s", read_exited, MEMBER(exited) },
	{ { SYSTEMD_SERVICE, "Type" }, "s", read_keeps_process, MEMBER(keeps_process) },
	{ { SYSTEMD_UNIT, "Requires" }, "as", read_relatives, MEMBER(relations[RELATION_REQUIRES]) },
	{ { SYSTEMD_UNIT, "BindsTo" }, "as", read_relatives, MEMBER(relations[RELATION_BINDS_TO]) },
	{ { SYSTEMD_UNIT, "PartOf" }, "as", read_relatives, MEMBER(relations[RELATION_PART_OF]) },
	{ { SYSTEMD_UNIT, "RequiredBy" }, "as", read_relatives, MEMBER(relations[RELATION_REQUIRED_BY]) },
	{ { SYSTEMD_UNIT, "BoundBy" }, "as", read_relatives, MEMBER(relations[RELATION_BOUND_BY]) },
	{ { SYSTEMD_UNIT, "ConsistsOf" }, "as", read_relatives, MEMBER(relations[RELATION_CONSISTS_OF]) },
	{ { SYSTEMD_UNIT, "TriggeredBy" }, "as", read_relatives, MEMBER(relations[RELATION_TRIGGERED_BY]) },
	{ { SYSTEMD_UNIT, "UpheldBy" }, "as", read_relatives, MEMBER(relations[RELATION_UPHELD_BY]) },
	/* It must stay the last; see systemd_name_property(). */
	{ { SYSTEMD_UNIT, "UnitFileState" }, "s", read_enabled, MEMBER(enabled) },
};

static int read_value(sd_bus_message *message, const Property *property, UnitState *state) {
	int r = sd_bus_message_enter_container(message, 'v', property->signature);
	if (r >= 0)
		r = property->read(message, (char *)state + property->offset, property->size);
	return r < 0 ? r : sd_bus_message_exit_container(message);
}

static int read_property(sd_bus_message *message, UnitState *state) {
	const char *name;

	int r = sd_bus_message_read(message, "s", &name);
	if (r < 0)
		return r;
	for (const Property *property = properties; property < properties + COUNT(properties); property++)
		if (streq(property->name.member, name))
			return read_value(message, property, state);
	return sd_bus_message_skip(message, "v");
}

static void derive_status(UnitState *state) {
	static const struct {
		const char *active_state;
		UnitStatus status;
		bool in_transition;
	} meanings[] = {
		{ "active", UNIT_ACTIVE, false },    { "reloading", UNIT_ACTIVE, true },
		{ "refreshing", UNIT_ACTIVE, true }, { "inactive", UNIT_INACTIVE, false },
		{ "failed", UNIT_FAILED, false },
	};

	state->answered = true;
	state->loaded = streq(state->load_state, "loaded");
	/* Any other word, today's or a future one, is a state on the way to one of these. */
	state->status = UNIT_UNKNOWN;
	state->in_transition = true;
	for (size_t i = 0; i < COUNT(meanings); i++) {
		if (streq(state->active_state, meanings[i].active_state)) {
			state->status = meanings[i].status;
			state->in_transition = meanings[i].in_transition;
		}
	}
	if (state->status == UNIT_INACTIVE && !state->loaded)
		state->status = UNIT_UNKNOWN;
}

int systemd_read_properties(sd_bus_message *message, UnitState *state) {
	int r = sd_bus_message_enter_container(message, 'a', "{sv}");

	while (r >= 0 && (r = sd_bus_message_enter_container(message, 'e', "sv")) > 0) {
		r = read_property(message, state);
		if (r >= 0)
			r = sd_bus_message_exit_container(message);
	}
	if (r < 0)
		return r;
	derive_status(state);
	return sd_bus_message_exit_container(message);
}

bool systemd_name_property(size_t index, PropertyName *ret) {
	if (index >= COUNT(properties) - 1)
		return false;
	*ret = properties[index].name;
	return true;
}

int systemd_read_property(sd_bus_message *message, size_t index, UnitState *state) {
	int r = read_value(message, &properties[index], state);

	derive_status(state);
	return r;
}
