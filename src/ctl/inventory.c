/* services, apps, libs and patterns: what the catalog knows, and this host has. */

#include "base/buffer.h"
#include "base/text.h"
#include "ctl/failure.h"
#include "ctl/stock.h"
#include "ctl/verbs.h"
#include "terminal/table.h"

/* The daemon gives up on a notifier well before this. */
#define REPORT_PATIENCE (PROMPT_TIMEOUT + 30 * SECOND)

static Strings split_names(const char *list) {
	AUTO_FREE char *text = xstrdup(list);
	Strings names = {};

	for (char *rest = text, *name; (name = strsep(&rest, ","));)
		strings_add(&names, text_trim(name));
	return names;
}

int check_inventory(const Invocation *invocation, Error *error) {
	AUTO(strings_clear) Strings names = split_names(invocation->notify);

	if (invocation->operand && !streq(invocation->operand, "all"))
		return error_set(error, -EINVAL, "unexpected argument '%s'; only 'all' can follow",
				 invocation->operand);
	if (strings_contains(&names, "") || (names.count > 1 && strings_contains(&names, "all")))
		return error_set(error, -EINVAL, "--notify: expected names with commas between, or 'all'");
	return 0;
}

/* One that could not be examined may well be installed. */
static bool is_absent(const json_t *item) {
	return streq(get_text(item, "status"), "not installed");
}

static json_t *select_items(const Invocation *invocation, const json_t *all) {
	json_t *items = json_array();

	for (size_t i = 0; i < json_array_size(all); i++)
		if (invocation->operand || !is_absent(json_array_get(all, i)))
			json_array_append(items, json_array_get(all, i));
	return items;
}

static const char *or_dash(const char *text) {
	return *text ? text : "-";
}

static void add_row(Table *table, const json_t *item, bool is_long) {
	Style style = is_absent(item) ? STYLE_DIM : STYLE_PLAIN;
	const char *source = get_text(item, "version_source");

	table_row(table);
	table_cell(table, style, "%s", get_text(item, "name"));
	table_cell(table, style, "%s", get_text(item, "category"));
	table_cell(table, style, "%s", or_dash(get_text(item, "version_short")));
	if (is_long) {
		table_cell(table, style, "%s", or_dash(get_text(item, "permissions")));
		table_cell(table, style, "%s%s%s", or_dash(get_text(item, "user")),
			   *get_text(item, "group") ? ":" : "", get_text(item, "group"));
		table_cell(table, style, "%s", or_dash(get_text(item, "binary")));
	}
	style = get_bool(item, "ok") ? STYLE_GOOD : is_absent(item) ? STYLE_DIM : STYLE_BAD;
	table_cell(table, style, "%s", get_text(item, "status"));
	if (!is_long)
		return;

	AUTO(buffer_clear) Buffer details = {};
	buffer_puts(&details, get_text(item, "version"));
	if (details.size > 0 && *source)
		buffer_printf(&details, " (from %s)", source);
	if (*get_text(item, "output")) {
		buffer_separate(&details, "\n");
		buffer_puts(&details, get_text(item, "output"));
	}
	if (details.size > 0)
		table_block(table, details.data);
}

static void print_items(const Invocation *invocation, const json_t *items) {
	AUTO(table_clear) Table table = {};

	if (json_array_size(items) == 0) {
		hint(invocation->operand ? "the catalog has no %s"
					 : "none of the catalog's %s is installed; add 'all' to list them",
		     invocation->verb->name);
		return;
	}
	table_headings(&table, invocation->is_long ? "NAME CATEGORY VERSION MODE OWNER FILE STATUS"
						   : "NAME CATEGORY VERSION STATUS");
	for (size_t i = 0; i < json_array_size(items); i++)
		add_row(&table, json_array_get(items, i), invocation->is_long);
	table_print(&table);
}

/* Failures come first, as a long message is cut. Returns the summary. */
static char *write_report(const json_t *items, Buffer *body) {
	size_t n_installed = 0;
	size_t n_failing = 0;

	for (int wants_failing = true; wants_failing >= false; wants_failing--) {
		for (size_t i = 0; i < json_array_size(items); i++) {
			const json_t *item = json_array_get(items, i);
			const char *version = get_text(item, "version_short");
			bool is_failing = !get_bool(item, "ok") && !is_absent(item);

			if (is_failing != wants_failing)
				continue;
			n_installed += get_bool(item, "installed");
			n_failing += is_failing;
			buffer_separate(body, "\n");
			buffer_printf(body, "%s%s%s: %s", get_text(item, "name"), *version ? " " : "",
				      version, get_text(item, "status"));
		}
	}
	return xformat("services report: %zu installed, %zu with errors", n_installed, n_failing);
}

/* Adds those that it reached to `notified`, and says in `missed` why it did not reach the others. */
static int send_report(Client *client, const json_t *items, json_t *notified, Buffer *missed) {
	const char *selection = client->invocation->notify;
	AUTO(strings_clear) Strings names = split_names(streq(selection, "all") ? NULL : selection);
	AUTO(buffer_clear) Buffer body = {};
	AUTO_FREE char *summary = write_report(items, &body);
	const Call call = { "SendReport", .timeout = REPORT_PATIENCE, .may_prompt = true, .leading = &names };
	AUTO_JSON json_t *reply = NULL;

	int r = client_call(client, &call, &reply, "ss", summary, buffer_text(&body));
	if (r < 0)
		return r;

	const json_t *results = json_array_get(reply, 0);
	if (json_array_size(results) == 0)
		buffer_puts(missed, "anyone, as no notifier is configured");
	for (size_t i = 0; i < json_array_size(results); i++) {
		const json_t *result = json_array_get(results, i);

		if (get_bool(result, "ok")) {
			json_array_append(notified, json_object_get(result, "name"));
			continue;
		}
		buffer_separate(missed, "; nor to ");
		buffer_printf(missed, "%s: %s", get_text(result, "name"), get_text(result, "message"));
	}
	return 0;
}

int run_inventory(const Invocation *invocation) {
	AUTO(client_clear) Client client = {};
	AUTO(buffer_clear) Buffer missed = {};
	AUTO_JSON json_t *notified = json_array();
	AUTO_JSON json_t *all = NULL;

	int status = stock_take(invocation, &all);
	if (status != EXIT_OK)
		return status;

	json_t *items = select_items(invocation, all);
	AUTO_JSON json_t *document = json_pack("{so}", invocation->verb->name, items);
	if (!invocation->json)
		print_items(invocation, items);
	if (invocation->notify) {
		int r = client_open(&client, invocation);
		if (r >= 0)
			r = send_report(&client, items, notified, &missed);
		if (r < 0)
			return report_failure(&client, r);
		json_object_set(document, "notified", notified);
	}

	for (size_t i = 0; i < json_array_size(notified) && !invocation->json && !invocation->quiet; i++)
		print(STYLE_PLAIN, "report delivered to %s\n", get_text_at(notified, i));
	AUTO_FREE char *error =
		missed.size > 0 ? xformat("the report was not delivered to %s", missed.data) : NULL;
	set_optional_text(document, "error", error ?: "");
	if (invocation->json)
		print_json(document);
	else if (error)
		fail(EXIT_ERROR, "%s", error);
	return error ? EXIT_ERROR : EXIT_OK;
}

int run_patterns(const Invocation *invocation) {
	AUTO(table_clear) Table table = {};
	AUTO_JSON json_t *sets = NULL;

	int status = stock_take(invocation, &sets);
	if (status != EXIT_OK)
		return status;

	AUTO_JSON json_t *document = json_pack("{sO}", "patterns", sets);
	table_headings(&table, "NAME RULES DESCRIPTION");
	for (size_t i = 0; i < json_array_size(sets); i++) {
		const json_t *set = json_array_get(sets, i);

		table_row(&table);
		table_cell(&table, STYLE_PLAIN, "%s", get_text(set, "name"));
		table_cell(&table, STYLE_PLAIN, "%lld", get_int(set, "rules"));
		table_cell(&table, STYLE_PLAIN, "%s", get_text(set, "description"));
	}
	if (invocation->json)
		print_json(document);
	else
		table_print(&table);
	return EXIT_OK;
}
