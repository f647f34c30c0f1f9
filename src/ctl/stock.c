#include "ctl/stock.h"

#include <inttypes.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "ctl/sermod.h"
#include "ctl/verbs.h"
#include "terminal/output.h"

/* Returns the last line, which has the result. */
static json_t *follow(const Invocation *invocation, FILE *stream) {
	bool shows_progress = output_screen()->redraws && !invocation->json && !invocation->quiet;
	AUTO_FREE char *text = NULL;
	json_t *line = NULL;

	for (size_t size = 0; getline(&text, &size, stream) > 0;) {
		json_decref(line);
		line = json_loads(text, 0, NULL);
		if (json_object_get(line, "warning"))
			warning("%s", get_text(line, "warning"));
		if (!shows_progress || !json_object_get(line, "done"))
			continue;
		print_rewind();
		print(STYLE_DIM, "Examining %s: %lld of %lld", invocation->verb->name, get_int(line, "done"),
		      get_int(line, "of"));
		fflush(stdout);
	}
	if (shows_progress) {
		print_rewind();
		fflush(stdout);
	}
	return line;
}

int stock_take(const Invocation *invocation, json_t **ret) {
	AUTO(strings_clear) Strings argv = sermod_command(invocation, "inventory");
	int status = 0;
	pid_t pid = 0;

	strings_add(&argv, invocation->verb->name);
	if (invocation->timeout)
		strings_take(&argv, xformat("--timeout=%" PRIi64 "us", invocation->timeout));

	int output = sermod_start(&argv, -1, &pid);
	FILE *stream = output < 0 ? NULL : fdopen(output, "r");
	if (!stream)
		return fail(EXIT_ERROR, "cannot run %s, which reads the catalog: %s", argv.items[0],
			    errno_text(output < 0 ? output : errno));
	AUTO_JSON json_t *last = follow(invocation, stream);
	fclose(stream);
	TEMP_FAILURE_RETRY(waitpid(pid, &status, 0));

	if (WIFEXITED(status) && WEXITSTATUS(status) == EXIT_CONFIG)
		return fail(EXIT_CONFIG, "the configuration is invalid:\n%s", get_text(last, "error"));
	if (!json_object_get(last, "items"))
		return fail(EXIT_ERROR, "%s did not finish the list%s%s", argv.items[0],
			    *get_text(last, "error") ? ": " : "", get_text(last, "error"));
	*ret = json_incref(json_object_get(last, "items"));
	return EXIT_OK;
}
