#include "base/quantity.h"

#include <inttypes.h>
#include <stdio.h>
#include <time.h>

#include "base/text.h"

/* Keeps sums of a few durations and a clock reading far from overflow. */
#define DURATION_MAX (36500 * DAY)
#define SIZE_LIMIT 4e18

/* Reads a decimal without sign or exponent, and moves *cursor past it. */
static int take_decimal(const char **cursor, double *ret) {
	size_t length = strspn(*cursor, "0123456789.");
	AUTO_FREE char *digits = xstrndup(*cursor, length);

	*cursor += length;
	return parse_number(digits, ret);
}

static int take_time_unit(const char **cursor, double *ret) {
	static const struct {
		const char *name;
		double usec;
	} units[] = {
		{ "ns", 0.001 }, { "us", 1 },     { "µs", 1 },   { "μs", 1 },  { "ms", MSEC },
		{ "s", SECOND }, { "m", MINUTE }, { "h", HOUR }, { "d", DAY }, { "w", 7 * DAY },
	};

	for (size_t i = 0; i < COUNT(units); i++) {
		const char *rest = after_prefix(*cursor, units[i].name);
		if (rest) {
			*cursor = rest;
			*ret = units[i].usec;
			return 0;
		}
	}
	return -EINVAL;
}

int parse_duration(const char *text, usec_t *ret, Error *error) {
	double total = 0;

	if (strcmp(text, "0") == 0) {
		*ret = 0;
		return 0;
	}
	if (parse_number(text, &total) >= 0)
		return error_set(error, -EINVAL, "a duration needs a unit: ms, s, m, h, d or w");

	do {
		double amount;
		double unit;
		if (take_decimal(&text, &amount) < 0 || take_time_unit(&text, &unit) < 0)
			return error_set(error, -EINVAL, "expected a duration such as 30s, 5m or 1h30m");
		total += amount * unit;
	} while (*text);

	if (total > DURATION_MAX)
		return error_set(error, -ERANGE, "a duration is at most 100 years");
	*ret = total > 0 ? MAX((usec_t)(total + 0.5), 1) : 0;
	return 0;
}

int parse_size(const char *text, int64_t *ret, Error *error) {
	static const char *const suffixes[][3] = {
		{ "B", "B", "B" },    { "K", "KB", "KiB" }, { "M", "MB", "MiB" },
		{ "G", "GB", "GiB" }, { "T", "TB", "TiB" },
	};
	double amount;

	if (take_decimal(&text, &amount) < 0)
		return error_set(error, -EINVAL, "expected a size such as 512K or 2G");
	text += *text == ' ';
	for (size_t power = 0; power < COUNT(suffixes); power++) {
		if (amount > SIZE_LIMIT)
			return error_set(error, -ERANGE, "that size is too large");
		for (size_t i = 0; i < COUNT(suffixes[power]); i++) {
			if (strcasecmp(text, suffixes[power][i]) == 0) {
				*ret = (int64_t)amount;
				return 0;
			}
		}
		amount *= 1024;
	}
	return error_set(error, -EINVAL, "a size needs a unit: B, K, M, G or T");
}

Formatted format_duration(usec_t duration) {
	static const struct {
		const char *name;
		usec_t usec;
	} units[] = { { "d", DAY }, { "h", HOUR }, { "m", MINUTE }, { "s", SECOND } };
	Formatted result = { "0s" };

	for (size_t i = 0; i + 1 < COUNT(units); i++) {
		if (duration < units[i].usec)
			continue;
		int64_t rest = duration % units[i].usec / units[i + 1].usec;
		int used = snprintf(result.text, sizeof result.text, "%" PRIi64 "%s",
				    duration / units[i].usec, units[i].name);
		if (rest > 0)
			snprintf(result.text + used, sizeof result.text - used, "%" PRIi64 "%s", rest,
				 units[i + 1].name);
		return result;
	}

	int64_t tenths = duration / (100 * MSEC);
	if (duration >= 10 * SECOND)
		snprintf(result.text, sizeof result.text, "%" PRIi64 "s", duration / SECOND);
	else if (duration >= SECOND)
		snprintf(result.text, sizeof result.text, "%gs", (double)tenths / 10);
	else if (duration >= MSEC)
		snprintf(result.text, sizeof result.text, "%" PRIi64 "ms", duration / MSEC);
	else if (duration > 0)
		snprintf(result.text, sizeof result.text, "%" PRIi64 "us", duration);
	return result;
}

Formatted format_percent(double share) {
	Formatted result = { "<0.01%" };

	if (share >= 1)
		return (Formatted){ "100%" };
	if (!(share > 0))
		return (Formatted){ "0%" };

	/* A share such as 0.57 is a hair less than that in binary. */
	int hundredths = MIN((int)(share * 10000 + 1e-9), 9999);
	if (hundredths > 0)
		snprintf(result.text, sizeof result.text, "%d.%02d%%", hundredths / 100, hundredths % 100);
	return result;
}

Formatted format_timestamp(usec_t wall) {
	time_t seconds = (time_t)(wall / SECOND);
	Formatted result = {};
	struct tm parts;

	if (gmtime_r(&seconds, &parts))
		strftime(result.text, sizeof result.text, "%Y-%m-%dT%H:%M:%SZ", &parts);
	return result;
}

int parse_timestamp(const char *text, usec_t *ret) {
	struct tm parts = {};

	const char *rest = strptime(text, "%Y-%m-%dT%H:%M:%S", &parts);
	if (rest && *rest == '.')
		rest += 1 + strspn(rest + 1, "0123456789");
	if (rest)
		rest = strptime(rest, "%z", &parts);
	if (!rest || *rest)
		return -EINVAL;

	long offset = parts.tm_gmtoff;
	*ret = (timegm(&parts) - offset) * SECOND;
	return 0;
}
