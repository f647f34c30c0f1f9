#include "base/bus-json.h"

#include <sys/socket.h>

#include "base/clock.h"
#include "ctl/operate.h"
#include "support.h"

static const char *dump(json_t *owned) {
	AUTO_FREE char *text = json_dumps(owned, JSON_COMPACT);

	json_decref(owned);
	for (char *quote = text; (quote = strchr(quote, '"'));)
		*quote = '\'';
	return arena_strdup(test_arena(), text);
}

static json_t *convert(const char *types, ...) {
	sd_bus_message *message;
	va_list arguments;
	json_t *converted;
	sd_bus *bus;
	int fds[2];

	/* sd-bus makes messages only for a started connection, though nobody need answer it. */
	cr_assert_eq(socketpair(AF_UNIX, SOCK_STREAM, 0, fds), 0);
	cr_assert_geq(sd_bus_new(&bus), 0);
	cr_assert_geq(sd_bus_set_fd(bus, fds[0], fds[0]), 0);
	cr_assert_geq(sd_bus_start(bus), 0);
	cr_assert_geq(sd_bus_message_new_signal(bus, &message, "/", "a.b", "C"), 0);
	va_start(arguments, types);
	cr_assert_geq(sd_bus_message_appendv(message, types, arguments), 0);
	va_end(arguments);
	cr_assert_geq(sd_bus_message_seal(message, 1, 0), 0);
	cr_assert_geq(sd_bus_message_rewind(message, true), 0);

	cr_assert_eq(message_to_json(message, &converted), 0);
	sd_bus_message_unref(message);
	sd_bus_close_unref(bus);
	return converted;
}

Test(json, keeps_types_and_nesting) {
	cr_expect_str_eq(dump(convert("")), "[]");
	cr_expect_str_eq(dump(convert("sbuxa(so)", "a", 1, UINT32_MAX, (int64_t)-1, 1, "n", "/p")),
			 "['a',true,4294967295,-1,[['n','/p']]]");
	cr_expect_str_eq(dump(convert("aa{sv}", 1, 2, "argv", "as", 2, "x", "y", "data", "a{sv}", 0)),
			 "[[{'argv':['x','y'],'data':{}}]]");
}

Test(json, turns_times_into_rfc_3339_and_drops_never) {
	cr_expect_str_eq(dump(convert("a{sv}", 5, "time", "t", DAY, "created_at", "t", MINUTE + 5,
				      "StateChangedAt", "t", HOUR, "expires_at", "t", (uint64_t)0,
				      "expires_boottime", "t", (uint64_t)7)),
			 "[{'time':'1970-01-02T00:00:00Z','created_at':'1970-01-01T00:01:00Z',"
			 "'StateChangedAt':'1970-01-01T01:00:00Z','expires_boottime':7}]");
}

Test(json, survives_what_a_later_daemon_may_send) {
	cr_expect_str_eq(dump(convert("a{sv}", 3, "byte", "y", 1, "huge", "t", UINT64_MAX, "by_number",
				      "a{us}", 1, 1, "x")),
			 "[{'huge':9223372036854775807,'by_number':{}}]");
}

Test(json, removes_terminal_controls) {
	cr_expect_str_eq(dump(convert("s", "a\033[2J\xc2\x9b\nb")), "['a\xef\xbf\xbd[2J\xef\xbf\xbd\\nb']");
}

Test(result, leaves_out_what_is_empty) {
	AUTO_JSON json_t *reply =
		convert("ssa{sv}", "ok", "", 2, "backend", "s", "systemd", "checks", "aa{sv}", 0);

	cr_expect_str_eq(dump(result_document("web", "stop", reply)),
			 "{'service':'web','action':'stop','status':'ok','backend':'systemd'}");
}

Test(result, maps_each_status_to_its_exit_status) {
	cr_expect_eq(exit_status_of("ok"), 0);
	cr_expect_eq(exit_status_of("preflight_failed"), 1);
	cr_expect_eq(exit_status_of("postflight_failed"), 1);
	cr_expect_eq(exit_status_of("orphan_processes"), 1);
	cr_expect_eq(exit_status_of("failed"), 2);
	cr_expect_eq(exit_status_of("something new"), 2);
	cr_expect_eq(exit_status_of("blocked"), 75);
}
