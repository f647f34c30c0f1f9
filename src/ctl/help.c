#include "base/buffer.h"
#include "base/bus-json.h"
#include "base/text.h"
#include "build-info.h"
#include "ctl/verbs.h"
#include "terminal/table.h"

#define HELP_WIDTH 80
#define NAME_WIDTH 22

static void print_paragraph(const char *text) {
	size_t width = MIN(output_screen()->columns ?: HELP_WIDTH, HELP_WIDTH);

	print(STYLE_PLAIN, "\n");
	while (*text) {
		size_t size = wrap_point(text, width);

		print(STYLE_PLAIN, "%.*s\n", (int)size, text);
		text += size + strspn(text + size, " ");
	}
}

static void print_heading(const char *heading) {
	print(STYLE_PLAIN, "\n");
	print(STYLE_BOLD, "%s:\n", heading);
}

/* One width for every section, so that they line up with each other. */
static void print_entry(const char *name, const char *operands, const char *summary) {
	AUTO(table_clear) Table table = { .indent = 2 };
	AUTO_FREE char *left = xformat("%s %s", name, operands ?: "");

	table_row(&table);
	table_cell(&table, STYLE_PLAIN, "%-*s", NAME_WIDTH, left);
	table_cell(&table, STYLE_PLAIN, "%s", summary);
	table_print(&table);
}

/* Those of `bits`, or the global ones if that is 0. */
static void print_flags(unsigned bits) {
	print_heading("Flags");
	for (const Flag *flag = flags; flag->name; flag++) {
		if (bits ? !(flag->bit & bits) : flag->bit)
			continue;
		AUTO_FREE char *name =
			flag->letter ? xformat("%s, %s", flag->letter, flag->name) : xstrdup(flag->name);
		print_entry(name, flag->value, flag->doc);
	}
}

static void print_overview(void) {
	print(STYLE_BOLD, "Usage:");
	print(STYLE_PLAIN, " sermoctl [FLAGS] COMMAND ...\n");
	print_paragraph("Inspect and operate the services that Sermo supervises.");
	for (const Verb *verb = verbs; verb->name; verb++) {
		if (verb->heading)
			print_heading(verb->heading);
		AUTO_FREE char *operands =
			xformat("%s%s", verb->synopsis ?: "", verb->runs_command ? " -- CMD" : "");
		print_entry(verb->name, operands, verb->summary);
	}
	print_flags(0);
	print_paragraph("'sermoctl help COMMAND' has the details and an example.");
}

static void print_topic(const Verb *verb) {
	AUTO(buffer_clear) Buffer text = {};
	AUTO_FREE char *usage = verb_usage(verb);

	buffer_printf(&text, "%s.", verb->summary);
	if (verb->details)
		buffer_printf(&text, " %s", verb->details);
	print(STYLE_BOLD, "Usage:");
	print(STYLE_PLAIN, " sermoctl %s\n", usage);
	print_paragraph(buffer_text(&text));
	if (verb->action) {
		AUTO_FREE char *needs = xformat("Needs root or the polkit action %s.", verb->action);
		print_paragraph(needs);
	}
	if (verb->flags | verb->required_flags)
		print_flags(verb->flags | verb->required_flags);
	print_heading("Example");
	print(STYLE_PLAIN, "  sermoctl %s\n", verb->example);
}

int run_help(const Invocation *invocation) {
	if (invocation->topic)
		print_topic(invocation->topic);
	else
		print_overview();
	return EXIT_OK;
}

int run_version(const Invocation *invocation) {
	AUTO_JSON json_t *document = json_pack("{ss}", "version", SERMO_VERSION);

	if (invocation->json)
		print_json(document);
	else
		print(STYLE_PLAIN, "sermoctl %s\n", SERMO_VERSION);
	return EXIT_OK;
}
