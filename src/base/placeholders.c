#include "base/placeholders.h"

#include "base/text.h"

char *placeholders_expand(const char *text, Expander expand, void *userdata) {
	Buffer output = {};

	for (;;) {
		const char *start = strstr(text, "${");
		const char *end = start ? strchr(start, '}') : NULL;
		if (!end)
			break;

		AUTO_FREE char *name = xstrndup(start + 2, end - start - 2);
		buffer_append(&output, text, start - text);
		if (!expand(text_trim(name), &output, userdata))
			buffer_append(&output, start, end + 1 - start);
		text = end + 1;
	}
	buffer_puts(&output, text);
	return buffer_take(&output);
}
