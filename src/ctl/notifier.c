#include "ctl/failure.h"
#include "ctl/verbs.h"
#include "terminal/output.h"

int run_notifier_test(const Invocation *invocation) {
	const Call call = { "TestNotifier", .may_prompt = true };
	const char *name = invocation->operand;
	AUTO(client_clear) Client client = {};
	AUTO_JSON json_t *reply = NULL;

	int r = client_open(&client, invocation);
	if (r >= 0)
		r = client_call(&client, &call, &reply, "s", name);
	if (r < 0)
		return report_failure(&client, r);

	bool ok = get_bool(json_array_get(reply, 0), "ok");
	const char *why = get_text(json_array_get(reply, 0), "message");
	AUTO_JSON json_t *document = json_pack("{sbss}", "ok", ok, "target", name);
	set_optional_text(document, ok ? "message" : "error", why);

	if (invocation->json)
		print_json(document);
	else if (!ok)
		fail(EXIT_ERROR, "the test message was not delivered to %s: %s", name, why);
	else if (!invocation->quiet)
		print(STYLE_PLAIN, "test message delivered to %s\n", name);
	if (ok && *why)
		warning("%s", why);
	return ok ? EXIT_OK : EXIT_ERROR;
}
