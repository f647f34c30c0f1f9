#include "process/cgroup.h"

#include "base/text.h"
#include "process/proc.h"
#include "support.h"

Test(cgroup, members_include_those_of_groups_beneath) {
	Pids members = {};

	cgroup_set_root(test_path("cgroup"));
	test_write("cgroup/a.service/cgroup.procs", "10\n0\n11\n");
	test_write("cgroup/a.service/empty/cgroup.procs", "");
	test_write("cgroup/a.service/empty/deep/cgroup.procs", "12\n");
	test_write("cgroup/b.service/cgroup.procs", "garbage\n");

	cr_expect_eq(cgroup_members("/gone.service", &members), 0);
	cr_expect_eq(cgroup_members("/b.service", &members), -EBADMSG);
	cr_expect_eq(cgroup_members("/", &members), -EINVAL);
	cr_expect_eq(cgroup_members("", &members), -EINVAL);
	cr_assert(cgroup_members("/a.service", &members) == 0 && members.count == 3);
	cr_expect(members.items[0] == 10 && members.items[1] == 11 && members.items[2] == 12);
	free(members.items);
}

Test(cgroup, a_process_is_placed_in_any_layout) {
	static const char *const rows[][2] = {
		{ "0::/a.service\n", "/a.service" },
		{ "0::/a:b.service (deleted)\n", "/a:b.service" },
		{ "2:cpu:/other\n1:name=systemd:/a.service\n0::/\n", "/a.service" },
		{ "2:cpu:/other\n", "/" },
		{ "1:name=openrc:/a\n0::/\n", "/openrc/a" },
		{ "1:name=openrc:/a\n0::/openrc.a\n", "/openrc.a" },
	};

	proc_set_root(test_path("proc"));
	for (size_t i = 0; i < COUNT(rows); i++) {
		AUTO_FREE char *cgroup = NULL;
		test_write("proc/10/cgroup", rows[i][0]);
		cr_assert_eq(cgroup_of_process(10, &cgroup), 0);
		cr_expect_str_eq(cgroup, rows[i][1]);
	}
}

Test(cgroup, an_openrc_service_is_found_under_any_of_its_names) {
	static const char *const rows[][2] = {
		{ "a", "/openrc.a" }, { "b", "/b" }, { "c", "/openrc/c" }, { "d" }, { "docker" }
	};

	cgroup_set_root(test_path("cgroup"));
	test_write("cgroup/docker/cgroup.procs", "");
	for (size_t i = 0; i < COUNT(rows); i++) {
		if (rows[i][1])
			test_write(FORMAT("cgroup%s/cgroup.procs", rows[i][1]), "");
		AUTO_FREE char *cgroup = cgroup_of_openrc_service(rows[i][0]);
		cr_expect(streq(cgroup, rows[i][1]), "%s", rows[i][0]);
	}
}

Test(cgroup, other_units_containers_and_sessions_are_foreign) {
	static const struct {
		const char *cgroup;
		bool under_systemd;
		bool want;
	} rows[] = {
		{ "/system.slice/a.service", true, false },
		{ "/system.slice/a.service/docker/worker", true, false },
		{ "/", true, false },
		{ "/system.slice/a.service2.service", true, true },
		{ "/system.slice/b.service/worker", true, true },
		{ "/user.slice/user-0.slice/session-1.scope", true, true },
		{ "/user.slice/user-0.slice/session-1.scope", false, false },
		{ "/docker/0123", false, true },
		{ "/openrc.b", false, true },
	};

	for (size_t i = 0; i < COUNT(rows); i++)
		cr_expect_eq(
			cgroup_is_foreign(rows[i].cgroup, "/system.slice/a.service", rows[i].under_systemd),
			rows[i].want, "row %zu", i);
	cr_expect(cgroup_is_foreign("/system.slice/a.service", "", true));
}
