#include "daemon/event-file.h"

#include "base/quantity.h"
#include "base/text.h"

#define OUTPUT_MAX 65536

static void set_text_if_any(json_t *object, const char *key, const char *text) {
	AUTO_FREE char *clean = is_empty(text) ? NULL : text_sanitize(text, TEXT_LINES, OUTPUT_MAX);

	if (clean)
		json_object_set_new(object, key, json_string(clean));
}

static json_t *event_object(const Event *event) {
	json_t *object = json_object();

	json_object_set_new(object, "id", json_integer(event->id));
	set_text_if_any(object, "time", format_timestamp(event->time).text);
	set_text_if_any(object, "service", event->service);
	set_text_if_any(object, "watch", event->watch);
	set_text_if_any(object, "kind", event_kind_names[event->kind]);
	set_text_if_any(object, "rule", event->rule);
	set_text_if_any(object, "check", event->check);
	set_text_if_any(object, "action", event->action);
	set_text_if_any(object, "status", event->status);
	set_text_if_any(object, "message", event->message);
	if (event->has_caller)
		json_object_set_new(object, "caller_uid", json_integer(event->caller_uid));
	set_text_if_any(object, "output", event->output);
	return object;
}

void event_file_append(LogFile *file, const Event *event) {
	if (file->lines)
		log_file_write(file, event_object(event));
}
