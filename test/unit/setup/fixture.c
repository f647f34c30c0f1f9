#include "fixture.h"

#include <unistd.h>

#include "base/io.h"
#include "systemd/api.h"

#define UNITS_MAX 16

static struct {
	const char *name;
	UnitState state;
} units[UNITS_MAX];
static size_t n_units;

LoadOptions fixture_configure(const char *global, const char *more_paths) {
	const char *text = FORMAT("# Mine.\n%s\npaths:\n  catalog: %s\n  %s\n", global, test_path("catalog"),
				  more_paths);

	return (LoadOptions){ .path = test_write("etc/sermo.yml", text), .backend = "none" };
}

static void release(void *existing) {
	existing_free(existing);
}

Existing *fixture_load(const char *global, const char *more_paths) {
	const LoadOptions options = fixture_configure(global, more_paths);
	Existing *existing = existing_load(&options);

	arena_adopt(test_arena(), existing, release);
	cr_assert_null(existing->errors, "%s", existing->errors);
	return existing;
}

const char *fixture_read(const char *name) {
	AUTO(buffer_clear) Buffer content = {};

	return read_file(test_path(name), SIZE_MAX / 2, &content) < 0 ? "(missing)"
								      : FORMAT("%s", buffer_text(&content));
}

const char *fixture_list(const char *name) {
	AUTO(strings_clear) Strings names = {};

	list_directory(test_path(name), &names);
	AUTO_FREE char *joined = strings_join(&names, " ");
	return FORMAT("%s", joined);
}

UnitState *fixture_unit(const char *name, pid_t main_pid) {
	cr_assert_lt(n_units, UNITS_MAX);
	units[n_units].name = FORMAT("%s.service", name);
	units[n_units].state = (UnitState){ .answered = true,
					    .loaded = true,
					    .status = UNIT_ACTIVE,
					    .keeps_process = true,
					    .main_pid = main_pid,
					    .cgroup = FORMAT("/system.slice/%s.service", name) };
	return &units[n_units++].state;
}

static int inspector_open(Inspector **ret, Error *error) {
	*ret = NULL;
	return 0;
}

static int inspect(Inspector *inspector, const char *unit, UnitState *ret, Error *error) {
	*ret = (UnitState){ .answered = true };
	for (size_t i = 0; i < n_units; i++)
		if (streq(units[i].name, unit))
			unit_state_assign(ret, &units[i].state);
	return 0;
}

static int list_active(Inspector *inspector, Strings *names, Error *error) {
	for (size_t i = 0; i < n_units; i++)
		strings_add(names, units[i].name);
	return 0;
}

const BackendType fixture_backend = {
	.name = "systemd",
	.unit_name = systemd_unit_name,
	.inspector_open = inspector_open,
	.inspect = inspect,
	.list_active = list_active,
};

void fixture_host(pid_t parent) {
	simulate_host();
	SIMULATE(.pid = getpid(), .ppid = parent, .exe = "/usr/sbin/sermod", .start_ticks = UINT32_MAX);
}

void fixture_listen(pid_t pid, unsigned port) {
	simulate_socket(pid, "tcp", port, SOCKET_LISTENING, port);
}
