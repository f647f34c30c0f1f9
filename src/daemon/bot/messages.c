#include "daemon/bot/messages.h"

#include "base/buffer.h"
#include "base/text.h"
#include "notify/message.h"

#define LINE_SIZE_MAX 600
/* For the line that counts what was left out. */
#define LAST_LINE_ROOM 64

/* Even in plain text Telegram takes "@name" for a mention. */
static char *clean_line(const char *line, size_t size) {
	AUTO_FREE char *clean = text_sanitize_bytes(line, size, TEXT_LINE, LINE_SIZE_MAX);
	Buffer result = {};

	for (size_t i = 0; clean[i]; i++) {
		buffer_append(&result, &clean[i], 1);
		if (is_mention(clean, &clean[i]))
			buffer_puts(&result, WORD_JOINER);
	}
	return buffer_take(&result);
}

Strings messages_from_text(const char *text) {
	AUTO(buffer_clear) Buffer message = {};
	Strings messages = {};
	size_t n_omitted = 0;

	while (*text) {
		size_t size = strcspn(text, "\n");
		AUTO_FREE char *line = clean_line(text, size);
		bool fits = message.size + 1 + strlen(line) <= MESSAGE_SIZE_MAX - LAST_LINE_ROOM;

		text += size + (text[size] == '\n');
		if (n_omitted > 0 || (!fits && messages.count + 1 == MESSAGES_MAX)) {
			n_omitted++;
			continue;
		}
		if (!fits)
			strings_take(&messages, buffer_take(&message));
		buffer_separate(&message, "\n");
		buffer_puts(&message, line);
	}
	if (n_omitted > 0)
		buffer_printf(&message, "\n… and %zu more line%s", n_omitted, n_omitted == 1 ? "" : "s");
	if (message.size > 0)
		strings_take(&messages, buffer_take(&message));
	return messages;
}
