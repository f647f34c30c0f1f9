#include "monit/schedule.h"

#include "base/text.h"

enum {
	MINUTES,
	HOURS,
	DAYS_OF_MONTH,
	MONTHS,
	WEEKDAYS,
	N_FIELDS
};

static const struct {
	int64_t first;
	int64_t last;
} ranges[N_FIELDS] = { { 0, 59 }, { 0, 23 }, { 1, 31 }, { 1, 12 }, { 0, 6 } };

static uint64_t bits_between(int64_t first, int64_t last) {
	return (UINT64_C(2) << last) - (UINT64_C(1) << first);
}

static uint64_t all_of(size_t field) {
	return bits_between(ranges[field].first, ranges[field].last);
}

/* A bit for each value in the likes of "1-5,0"; none if it is malformed. */
static uint64_t parse_field(char *text, size_t field) {
	uint64_t bits = 0;

	if (streq(text, "*"))
		return all_of(field);
	for (char *end; (end = strsep(&text, ","));) {
		const char *start = strsep(&end, "-");
		int64_t first;
		int64_t last;

		if (parse_int(start, &first) < 0 || parse_int(end ?: start, &last) < 0 ||
		    first < ranges[field].first || first > last || last > ranges[field].last)
			return 0;
		bits |= bits_between(first, last);
	}
	return bits;
}

static bool parse_schedule(const char *text, uint64_t fields[N_FIELDS]) {
	AUTO_FREE char *copy = xstrdup(text);
	char *rest = copy;
	size_t count = 0;

	for (char *word; (word = strsep(&rest, " \t"));) {
		if (!*word)
			continue;
		if (count == N_FIELDS || !(fields[count] = parse_field(word, count)))
			return false;
		count++;
	}
	return count == N_FIELDS;
}

static json_t *new_window(Translation *translation, uint64_t weekdays, int first_hour, int end_hour) {
	static const char *const names[] = { "sun", "mon", "tue", "wed", "thu", "fri", "sat" };
	json_t *window = new_map(translation);

	for (size_t day = 0; weekdays != all_of(WEEKDAYS) && day < COUNT(names); day++)
		if (weekdays >> day & 1)
			map_append(window, "days", names[day]);
	map_set_text(window, "from", arena_format(translation->arena, "%02d:00", first_hour));
	map_set_text(window, "to", arena_format(translation->arena, "%02d:00", end_hour % 24));
	return window;
}

void translate_pause(Translation *translation, json_t *service, Statement *statement) {
	Words words = words_of(&statement->words);
	uint64_t fields[N_FIELDS];

	if (!words_take(&words, "not") || !parse_schedule(words_take_value(&words) ?: "", fields) ||
	    fields[MINUTES] != all_of(MINUTES) || fields[DAYS_OF_MONTH] != all_of(DAYS_OF_MONTH) ||
	    fields[MONTHS] != all_of(MONTHS))
		return;

	json_t *windows = json_object_get(service, "maintenance") ?: new_list(translation);
	for (int hour = 0; hour <= ranges[HOURS].last; hour++) {
		int first = hour;

		while (fields[HOURS] >> hour & 1)
			hour++;
		if (hour > first)
			json_array_append(windows, new_window(translation, fields[WEEKDAYS], first, hour));
	}
	json_object_set(service, "maintenance", windows);
	statement->fate = FATE_TRANSLATED;
	statement->reasons = (Strings){};
	remark(translation, statement, "in a maintenance window the checks go on, but nothing follows");
}
