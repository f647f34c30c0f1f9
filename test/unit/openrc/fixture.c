#include "fixture.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/io.h"
#include "openrc/layout.h"
#include "process/cgroup.h"

void boot(void) {
	static const char *const states[] = { "exclusive", "starting", "started",
					      "stopping",  "inactive", "failed" };

	simulate_host();
	openrc_set_root(test_path(""));
	cgroup_set_script_directory(test_path("etc/init.d"));
	for (size_t i = 0; i < COUNT(states); i++)
		cr_assert_eq(make_directories(test_path(FORMAT("run/openrc/%s", states[i])), 0755), 0);
	test_write("run/openrc/softlevel", "default");
	write_script(NATIVE_SCRIPT);
}

void write_script(const char *text) {
	cr_assert_eq(chmod(test_write("etc/init.d/web", text), 0755), 0);
}

void set_age(const char *name, usec_t age) {
	usec_t wall = clock_wall() - age;
	const struct timespec time = { wall / SECOND, wall % SECOND * 1000 };

	cr_assert_eq(
		utimensat(AT_FDCWD, test_path(name), (struct timespec[]){ time, time }, AT_SYMLINK_NOFOLLOW),
		0);
}

void mark(const char *state, usec_t age) {
	const char *name = FORMAT("run/openrc/%s/web", state);

	cr_assert_eq(symlink("/etc/init.d/web", test_path(name)), 0);
	set_age(name, age);
}

void unmark(const char *state) {
	cr_assert_eq(unlink(test_path(FORMAT("run/openrc/%s/web", state))), 0);
}

void set_option(const char *name, const char *value) {
	test_write(FORMAT("run/openrc/options/web/%s", name), value);
}

void start_process(pid_t pid, pid_t parent, const char *name, usec_t age) {
	SIMULATE(.pid = pid, .ppid = parent,
		 .start_ticks = (clock_now() - age) / (SECOND / sysconf(_SC_CLK_TCK)));
	simulate_file(pid, "comm", FORMAT("%.15s\n", name));
}
