#include "wizard/dialogue.h"

#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

#include "base/buffer.h"
#include "base/quantity.h"
#include "base/text.h"
#include "model/build.h"
#include "terminal/table.h"

#define ANSWER_SIZE_MAX ((size_t)64 * 1024)
/* Nobody is there to learn from a refusal, and `yes` would go on for ever. */
#define PIPED_ATTEMPTS_MAX 100

/* NULL at the end of the input. */
static const char *read_answer(Arena *arena) {
	AUTO(buffer_clear) Buffer line = {};
	bool is_typed = isatty(STDIN_FILENO);
	int byte;

	fflush(stdout);
	while ((byte = getchar()) != EOF && byte != '\n' && line.size < ANSWER_SIZE_MAX)
		buffer_append(&line, &(char){ (char)byte }, 1);

	bool is_whole = byte == '\n' || (byte == EOF && !is_typed && line.size > 0);
	AUTO_FREE char *clean = text_sanitize_bytes(buffer_text(&line), line.size, TEXT_LINE, SIZE_MAX);
	const char *answer = is_whole ? arena_strdup(arena, text_trim(clean)) : NULL;
	/* A terminal has echoed it. */
	if (!is_typed || !is_whole)
		print(STYLE_PLAIN, "%s\n", answer ?: "");
	return answer;
}

const char *ask(Dialogue *dialogue, const Question *question) {
	for (unsigned attempt = 1; !dialogue->has_ended; attempt++) {
		print(STYLE_BOLD, "%s", question->text);
		if (question->fallback)
			print(STYLE_PLAIN, " [%s]", question->fallback);
		print(STYLE_PLAIN, ends_with(question->text, "?") ? " " : ": ");

		const char *answer = read_answer(dialogue->arena);
		if (!answer)
			break;
		if (!*answer && question->fallback)
			return question->fallback;

		const char *problem = question->test(answer, question->userdata);
		if (!problem)
			return answer;
		print(STYLE_WARN, "  %s\n", problem);
		if (attempt == PIPED_ATTEMPTS_MAX && !isatty(STDIN_FILENO))
			break;
	}
	dialogue->has_ended = true;
	return question->fallback ?: "";
}

static bool means(const char *answer, const char *word) {
	return strcasecmp(answer, word) == 0 || (strlen(answer) == 1 && strncasecmp(answer, word, 1) == 0);
}

static const char *test_yes_no(const char *answer, const void *userdata) {
	return means(answer, "yes") || means(answer, "no") ? NULL : "Answer y or n.";
}

bool ask_yes_no(Dialogue *dialogue, const char *format, ...) {
	va_list arguments;

	va_start(arguments, format);
	AUTO_FREE char *text = xvformat(format, arguments);
	va_end(arguments);

	AUTO_FREE char *whole = xformat("%s (y/n)?", text);
	return means(ask(dialogue, &(Question){ whole, .test = test_yes_no }), "yes");
}

static const char *test_word(const char *answer, const void *words) {
	return table_index(words, answer) >= 0 ? NULL : "Answer with one of the words in parentheses.";
}

unsigned ask_word(Dialogue *dialogue, const char *text, const char *const *words) {
	AUTO(buffer_clear) Buffer list = {};

	for (const char *const *word = words; *word; word++) {
		buffer_separate(&list, ", ");
		buffer_puts(&list, *word);
	}
	AUTO_FREE char *whole = xformat("%s (%s)", text, buffer_text(&list));
	return table_index(words, ask(dialogue, &(Question){ whole, words[0], test_word, words }));
}

typedef struct Range {
	int64_t max;
	const char *problem;
} Range;

static const char *test_number(const char *answer, const void *userdata) {
	const Range *range = userdata;
	int64_t number;

	return parse_int(answer, &number) >= 0 && number >= 1 && number <= range->max ? NULL : range->problem;
}

const char *ask_number(Dialogue *dialogue, const char *text, const char *fallback, int64_t max) {
	const Range range = { max, arena_format(dialogue->arena, "Give a whole number from 1 to %" PRId64 ".",
						max) };
	const char *answer = ask(dialogue, &(Question){ text, fallback, test_number, &range });

	return answer + strspn(answer, "+0");
}

static const char *test_duration(const char *answer, const void *userdata) {
	usec_t duration;

	if (!*answer || (parse_duration(answer, &duration, NULL) >= 0 && duration >= INTERVAL_MIN))
		return NULL;
	return "Give a duration with its unit, such as 30s, 5m or 1h30m.";
}

const char *ask_duration(Dialogue *dialogue, const char *text, const char *fallback) {
	return ask(dialogue, &(Question){ text, fallback, test_duration });
}

Strings answer_words(const char *answer) {
	Strings words = {};

	while (*(answer += strspn(answer, " ,"))) {
		size_t length = strcspn(answer, " ,");

		strings_take(&words, xstrndup(answer, length));
		answer += length;
	}
	return words;
}

typedef struct Choosing {
	Arena *arena;
	Menu *menu;
} Choosing;

/* Returns whether the word meant any. */
static bool choose(Menu *menu, const char *word) {
	int64_t number = 0;
	bool is_known = false;

	if (parse_int(word, &number) >= 0 && number >= 1 && (size_t)number <= menu->count)
		return menu->items[number - 1].is_chosen = true;
	FOR_EACH (option, *menu)
		if (streq(word, option->name))
			return option->is_chosen = true;
	FOR_EACH (option, *menu) {
		bool is_meant = streq(word, "all")           ? !menu->takes_one
				: streq(word, menu->keyword) ? option->is_favoured
							     : streq(word, option->subject);
		option->is_chosen |= is_meant;
		is_known |= is_meant;
	}
	return is_known;
}

static const char *test_choice(const char *answer, const void *userdata) {
	const Choosing *choosing = userdata;
	Menu *menu = choosing->menu;
	AUTO(strings_clear) Strings words = answer_words(answer);

	FOR_EACH (option, *menu)
		option->is_chosen = false;
	if (menu->takes_none && streq(answer, "none"))
		return NULL;
	if (words.count == 0 || (menu->takes_one && words.count > 1))
		return menu->takes_one ? "Give one number or name."
				       : "Give numbers or names, with blanks between them.";
	FOR_EACH (word, words)
		if (!choose(menu, *word))
			return arena_format(choosing->arena, "Nothing on the list is '%s'.", *word);
	return NULL;
}

static void print_menu(const Menu *menu) {
	AUTO(table_clear) Table table = { .indent = 2 };

	FOR_EACH (option, *menu) {
		table_row(&table);
		table_cell(&table, STYLE_PLAIN, "%td", option - menu->items + 1);
		table_cell(&table, STYLE_BOLD, "%s", option->name);
		table_cell(&table, STYLE_PLAIN, "%s", option->subject ?: "");
		table_cell(&table, STYLE_PLAIN, "%s", option->detail ?: "");
	}
	table_print(&table);
}

void ask_menu(Dialogue *dialogue, const char *text, Menu *menu) {
	AUTO(buffer_clear) Buffer whole = {};

	if (dialogue->has_ended)
		return;
	buffer_printf(&whole, "%s (%s", text, menu->takes_one ? "number or name" : "numbers, names, all");
	if (menu->keyword)
		buffer_printf(&whole, ", %s", menu->keyword);
	buffer_puts(&whole, menu->takes_none ? ", none)" : ")");
	print_menu(menu);
	ask(dialogue, &(Question){ whole.data, NULL, test_choice, &(Choosing){ dialogue->arena, menu } });
}
