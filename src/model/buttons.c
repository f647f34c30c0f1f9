/* `buttons`: commands that an administrator can run from the dashboard. */

#include "base/text.h"
#include "config/secrets.h"
#include "model/build.h"

#define BUTTONS_MAX 64
#define LABEL_MAX 80
#define NAME_INITIALS "abcdefghijklmnopqrstuvwxyz0123456789"

const Field button_fields[] = {
	{ FIELD(Button, command, argv), .required = true,
	  .doc = "The program and its arguments. No shell is involved." },
	{ FIELD(Button, label, string), .doc = "What the button says; by default its name." },
	{ FIELD(Button, timeout, duration), .doc = "By default the service's operation timeout." },
	{},
};

static bool is_button_name(const char *name) {
	return strspn(name, NAME_INITIALS) > 0 && !name[strspn(name, NAME_INITIALS "_-")];
}

/* Takes the secrets out of the button's own copy, and returns the arguments that had one. */
static Node *mask_command(Build *build, const Node *entry, Button *button) {
	const Node *shown = secrets_mask(build->scratch, entry, &(Variables){ .arena = build->scratch });
	Node *masked = build_map(build, entry);
	const Node *word = node_first(node_get(shown, "command"));

	for (size_t i = 0; word && i < button->command.count; i++, word = word->next) {
		char **argument = &button->command.items[i];

		if (streq(word->text, *argument))
			continue;
		build_put_text(build, masked, arena_format(build->scratch, "%zu", i), *argument);
		*argument = arena_strdup(build->parser->arena, word->text);
	}
	return masked;
}

static void build_button(Build *build, const Node *entry) {
	Parser *parser = build->parser;
	Button button = { .name = arena_strdup(parser->arena, entry->key) };

	if (!is_button_name(entry->key))
		parser_error(
			parser, entry,
			"a button's name has only a-z, 0-9, '_' and '-', and starts with a letter or digit");
	else if (!parser_check_name(parser, entry, entry->key))
		return;
	if (!fields_parse(parser, entry, button_fields, &button))
		return;
	if (button.label && strlen(button.label) > LABEL_MAX)
		parser_error(parser, node_get(entry, "label"), "a label has at most %d bytes", LABEL_MAX);
	button.label = button.label ?: button.name;
	button.timeout = button.timeout ?: build->spec->operation_timeout;

	Node *definition = build_map(build, entry);
	build_put_text(build, definition, "type", "button");
	build_put(build, definition, "command", node_get(entry, "command"));
	build_put(build, definition, "masked", mask_command(build, entry, &button));
	check_parse_in(PLACE_ACTION, parser, definition, button.name, &button.action);
	button.action.timeout = button.timeout;
	*ARENA_PUSH(parser->arena, build->spec->buttons) = button;
}

void build_buttons(Build *build, const Node *section) {
	if (!parser_expect_entries(build->parser, section))
		return;
	if (section->count > BUTTONS_MAX) {
		parser_error(build->parser, section, "a service has at most %d buttons", BUTTONS_MAX);
		return;
	}
	NODE_FOR_EACH (entry, section)
		if (!node_is_extension(entry))
			build_button(build, entry);
}
