#include "monit/render.h"

#include <yaml.h>

#include "base/buffer.h"
#include "base/text.h"
#include "config/field.h"

#define LINE_WIDTH 120
/* What is at most this long as JSON goes on one line. */
#define FLOW_LENGTH_MAX 100

static const char *const block_keys[] = {
	"checks", "engine", "metrics", "notifiers", "rules", "watches", NULL
};

static int append(void *buffer, unsigned char *data, size_t size) {
	buffer_append(buffer, data, size);
	return 1;
}

static void emit(yaml_emitter_t *emitter, yaml_event_t *event) {
	/* The events are in order, and jansson's strings are UTF-8. */
	if (!yaml_emitter_emit(emitter, event))
		out_of_memory();
}

static void emit_scalar(yaml_emitter_t *emitter, const char *text, bool needs_quotes) {
	yaml_event_t event;

	if (!yaml_scalar_event_initialize(&event, NULL, NULL, (yaml_char_t *)text, -1, true, true,
					  needs_quotes ? YAML_DOUBLE_QUOTED_SCALAR_STYLE
						       : YAML_PLAIN_SCALAR_STYLE))
		out_of_memory();
	emit(emitter, &event);
}

/* libyaml quotes what its syntax demands, but not what a reader would take for a number or a boolean. */
static void emit_string(yaml_emitter_t *emitter, const char *text) {
	bool is_keyword = strcasecmp(text, "null") == 0 ||
			  node_boolean(&(Node){ .kind = NODE_SCALAR, .text = text }) >= 0;
	bool is_numeral = !text[strspn(text, "0123456789+-_.:eExo")];

	emit_scalar(emitter, text,
		    is_keyword || is_numeral || strpbrk(text, "<>=!~$:,*?[]{}#'\"\\") ||
			    !text_is_clean(text));
}

static bool fits_on_a_line(json_t *value) {
	return json_dumpb(value, NULL, 0, 0) <= FLOW_LENGTH_MAX;
}

static void emit_value(yaml_emitter_t *emitter, json_t *value, bool is_flow);

static void emit_map(yaml_emitter_t *emitter, json_t *map, bool is_flow) {
	yaml_event_t event;

	yaml_mapping_start_event_initialize(&event, NULL, NULL, true,
					    is_flow ? YAML_FLOW_MAPPING_STYLE : YAML_BLOCK_MAPPING_STYLE);
	emit(emitter, &event);
	for (void *at = json_object_iter(map); at; at = json_object_iter_next(map, at)) {
		const char *key = json_object_iter_key(at);
		json_t *member = json_object_iter_value(at);

		emit_string(emitter, key);
		emit_value(emitter, member, table_index(block_keys, key) < 0 && fits_on_a_line(member));
	}
	yaml_mapping_end_event_initialize(&event);
	emit(emitter, &event);
}

static void emit_list(yaml_emitter_t *emitter, json_t *list, bool is_flow) {
	yaml_event_t event;

	is_flow |= json_is_integer(json_array_get(list, 0));
	yaml_sequence_start_event_initialize(&event, NULL, NULL, true,
					     is_flow ? YAML_FLOW_SEQUENCE_STYLE : YAML_BLOCK_SEQUENCE_STYLE);
	emit(emitter, &event);
	for (size_t i = 0; i < json_array_size(list); i++)
		emit_value(emitter, json_array_get(list, i), fits_on_a_line(json_array_get(list, i)));
	yaml_sequence_end_event_initialize(&event);
	emit(emitter, &event);
}

static void emit_value(yaml_emitter_t *emitter, json_t *value, bool is_flow) {
	if (json_is_object(value)) {
		emit_map(emitter, value, is_flow);
	} else if (json_is_array(value)) {
		emit_list(emitter, value, is_flow);
	} else if (json_is_string(value)) {
		emit_string(emitter, json_string_value(value));
	} else {
		AUTO_FREE char *text = json_dumps(value, JSON_ENCODE_ANY);
		emit_scalar(emitter, text, false);
	}
}

char *monit_render_yaml(json_t *document) {
	AUTO_FREE char *as_json = json_dumps(document, 0);
	yaml_emitter_t emitter;
	yaml_event_t event;
	Buffer text = {};

	if (!yaml_emitter_initialize(&emitter))
		out_of_memory();
	yaml_emitter_set_output(&emitter, append, &text);
	yaml_emitter_set_width(&emitter, LINE_WIDTH);
	/* Without this it escapes all that is not ASCII. */
	yaml_emitter_set_unicode(&emitter, text_is_clean(as_json));
	yaml_stream_start_event_initialize(&event, YAML_UTF8_ENCODING);
	emit(&emitter, &event);
	yaml_document_start_event_initialize(&event, NULL, NULL, NULL, true);
	emit(&emitter, &event);
	emit_value(&emitter, document, false);
	yaml_document_end_event_initialize(&event, true);
	emit(&emitter, &event);
	yaml_emitter_flush(&emitter);
	yaml_emitter_delete(&emitter);
	return buffer_take(&text);
}
