/* Prints lines of JSON for ctl/stock.c: {warning}, {done, of}, and at last {items} or {error}. */

#include <signal.h>
#include <stdio.h>

#include "base/bus.h"
#include "base/text.h"
#include "daemon/verbs.h"
#include "inventory/inventory.h"

#define TIMEOUT_DEFAULT (30 * SECOND)
#define TEXT_SIZE_MAX ((size_t)64 * 1024)
#define ERRORS_SHOWN 10

static void tell(json_t *line) {
	json_dumpf(line, stdout, JSON_COMPACT);
	putchar('\n');
	json_decref(line);
	/* Nobody is listening any more. */
	if (fflush(stdout) != 0)
		exit(EXIT_ERROR);
}

static void tell_text(const char *key, const char *text) {
	AUTO_FREE char *clean = text_sanitize(text, TEXT_LINES, TEXT_SIZE_MAX);

	tell(json_pack("{ss}", key, clean));
}

static void on_progress(size_t n_done, size_t n_all, void *userdata) {
	tell(json_pack("{sIsI}", "done", (json_int_t)n_done, "of", (json_int_t)n_all));
}

static void on_done(void *userdata) {
	*(Pending **)userdata = NULL;
}

static int gather(Inventory *inventory, usec_t timeout) {
	AUTO(sd_event_unref) sd_event *event = NULL;
	Pending *gathering;

	int r = sd_event_default(&event);
	if (r < 0)
		return r;

	Pool *pool = inventory_pool_new();
	gathering = inventory_gather(
		inventory, &(GatherRequest){ pool, clock_now() + timeout, on_progress, on_done, &gathering });
	while (r >= 0 && gathering)
		r = sd_event_run(event, UINT64_MAX);
	pending_cancel(&gathering);
	pool_free(pool);
	return r;
}

int verb_inventory(const Arguments *arguments) {
	const char *kind = arguments->operand;
	AUTO(issues_clear) Issues issues = {};
	int position = table_index(inventory_kind_names, kind);

	if (position < 0)
		return EXIT_USAGE;

	AUTO(inventory_free) Inventory *inventory = inventory_load(&arguments->load, position, &issues);
	if (!inventory) {
		AUTO_FREE char *errors = issues_describe_errors(&issues, ERRORS_SHOWN);
		tell_text("error", errors);
		return EXIT_CONFIG;
	}
	FOR_EACH (issue, issues)
		if (streq(issue->scope, INVENTORY_SCOPE))
			tell_text("warning", issue->text);

	signal(SIGPIPE, SIG_IGN);
	signal(SIGCHLD, SIG_DFL);
	int r = gather(inventory, arguments->timeout ?: TIMEOUT_DEFAULT);
	if (r < 0) {
		tell_text("error", errno_text(r));
		return EXIT_ERROR;
	}
	tell(json_pack("{so}", "items", inventory_report(inventory)));
	return EXIT_OK;
}
