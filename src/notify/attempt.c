#include "notify/attempt.h"

#include "base/text.h"

#define QUOTE_MAX 200
/* A server may repeat just one segment of a URL, so this much of a secret counts as the secret. */
#define TELLING_LENGTH 8

void attempt_conclude(Attempt *attempt, DeliveryEnd end, const char *format, ...) {
	va_list arguments;

	va_start(arguments, format);
	AUTO_FREE char *why = xvformat(format, arguments);
	va_end(arguments);
	attempt->end = end;
	error_set(&attempt->why, 0, "%s", why);
}

static bool gives_away(const char *words, const char *secret) {
	size_t length = strlen(secret);
	size_t part = MIN(length, TELLING_LENGTH);

	for (size_t start = 0; part > 0 && start + part <= length; start++)
		if (memmem(words, strlen(words), secret + start, part))
			return true;
	return false;
}

void attempt_quote(Attempt *attempt, const char *words) {
	AUTO_FREE char *quote = text_sanitize(words, TEXT_LINE, QUOTE_MAX);

	FOR_EACH (secret, attempt->secrets)
		if (gives_away(quote, *secret))
			return;
	if (*quote)
		attempt_conclude(attempt, attempt->end, "%s: %s", attempt->why.message, text_trim(quote));
}
