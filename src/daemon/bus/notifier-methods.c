/* TestNotifier. Its message goes past the outbox, so the caller learns at once what became of it. */

#include <sys/utsname.h>

#include "base/text.h"
#include "daemon/bus/call.h"
#include "notify/delivery.h"

static void on_delivered(const Delivery *delivery, void *userdata) {
	Call *call = userdata;
	Writer reply = call_writer(call);

	call_log(call, delivery->end == DELIVERY_DONE ? "ok" : "failed", delivery->why);
	write_open(&reply, 'a', "{sv}");
	put_boolean(&reply, "ok", delivery->end == DELIVERY_DONE);
	put_text_if_any(&reply, "message", delivery->why);
	write_close(&reply);
	call_reply(call, &reply);
}

void call_refuse_unknown_notifier(Call *call, const Notifiers *notifiers, const char *name) {
	AUTO_FREE char *shown = text_sanitize(name, TEXT_LINE, 256);
	AUTO(buffer_clear) Buffer known = {};

	FOR_EACH (notifier, *notifiers) {
		buffer_separate(&known, ", ");
		buffer_puts(&known, notifier->name);
	}
	call_fail(call, ERROR_NO_SUCH_NOTIFIER, "no notifier '%s' is loaded; there are %s", shown,
		  buffer_text(&known));
}

static void send_test(Call *call, const Notifier *notifier) {
	static const char message[] = "This is a test; nothing is wrong";
	struct utsname system = {};

	uname(&system);
	AUTO_FREE char *subject = xformat("[sermo] %s TEST: %s", system.nodename, message);
	AUTO_FREE char *body = xformat("This test of the notifier %s was asked for by %s.", notifier->name,
				       call->caller.name);
	Pair fields[] = { { "SERMO_HOST", system.nodename }, { "SERMO_TEST", "1" } };
	Notice notice = {
		.event = { .time = clock_wall(), .kind = EVENT_ALERT, .status = "test", .message = message },
		.subject = subject,
		.body = body,
		.fields = { fields, COUNT(fields) },
	};

	call->work = delivery_start(call->server->manager->site.pool, notifier, &(Notices){ &notice, 1 },
				    on_delivered, call);
}

static void test_notifier(Call *call) {
	const Notifiers *notifiers = &call->server->manager->generation->notifiers;
	const char *name = "";

	sd_bus_message_rewind(call->message, true);
	sd_bus_message_read(call->message, "s", &name);

	const Notifier *notifier = notifiers_find(notifiers, name);
	if (!notifier)
		call_refuse_unknown_notifier(call, notifiers, name);
	else if (!notifier->is_active)
		on_delivered(&(Delivery){ .why = notifier_why_inactive(notifier) }, call);
	else
		send_test(call, notifier);
}

int method_test_notifier(sd_bus_message *message, void *server, sd_bus_error *error) {
	return call_begin(server, message, NULL, (Access){ ADMINISTER, "test-notifier" }, test_notifier,
			  error);
}
