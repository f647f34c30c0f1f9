#include <unistd.h>

#include "ctl/failure.h"
#include "ctl/sermod.h"
#include "ctl/verbs.h"
#include "terminal/output.h"

static int become_sermod(const Invocation *invocation, const char *verb) {
	AUTO(strings_clear) Strings argv = sermod_command(invocation, verb);
	const char *sermod = argv.items[0];

	if (invocation->json)
		strings_add(&argv, "--json");
	if (invocation->quiet)
		strings_add(&argv, "--quiet");
	if (invocation->write)
		strings_add(&argv, "--write");
	if (invocation->directory)
		strings_take(&argv, xformat("--dir=%s", invocation->directory));
	for (size_t i = 0; i < invocation->excluded.count; i++)
		strings_take(&argv, xformat("--exclude=%s", invocation->excluded.items[i]));
	if (invocation->operand) {
		strings_add(&argv, "--");
		strings_add(&argv, invocation->operand);
	}

	execv(sermod, argv.items);
	return fail(EXIT_ERROR, "cannot run %s, which reads the configuration: %s", sermod,
		    errno_text(errno));
}

int run_config_validate(const Invocation *invocation) {
	return become_sermod(invocation, "validate");
}

int run_config_show(const Invocation *invocation) {
	return become_sermod(invocation, "show");
}

int run_config_schema(const Invocation *invocation) {
	return become_sermod(invocation, "schema");
}

int run_discover(const Invocation *invocation) {
	return become_sermod(invocation, "discover");
}

int run_wizard(const Invocation *invocation) {
	return become_sermod(invocation, "wizard");
}

int run_import_monit(const Invocation *invocation) {
	return become_sermod(invocation, "import-monit");
}

int run_daemon_reload(const Invocation *invocation) {
	AUTO(client_clear) Client client = {};

	int r = client_open(&client, invocation);
	if (r >= 0)
		r = client_call(&client, &(Call){ "Reload", .may_prompt = true }, NULL, "");
	if (r == -ENOEXEC && client.manager) {
		fail(EXIT_CONFIG, "the new configuration is invalid, so the old one keeps running:\n%s",
		     client.failure);
		hint("correct that, test it with 'sermoctl config validate', and reload again");
		return EXIT_CONFIG;
	}
	if (r < 0)
		return report_failure(&client, r);

	AUTO_JSON json_t *document = json_pack("{sbsI}", "ok", true, "pid", get_int(client.manager, "PID"));
	if (invocation->json)
		print_json(document);
	else if (!invocation->quiet)
		print(STYLE_PLAIN, "sermod reloaded its configuration\n");
	return EXIT_OK;
}
