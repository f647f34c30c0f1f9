#include "ctl/table.h"

#include <locale.h>
#include <wchar.h>

#include "base/text.h"
#include "ctl/json.h"

#define GAP 2
#define BLOCK_INDENT 4
/* A narrower last column reads worse than one that the terminal breaks by itself. */
#define WRAP_WIDTH_MIN 24

static size_t measure(const char *text, size_t size) {
	/* Our text is UTF-8 whatever the user's locale is. */
	static locale_t utf8;
	if (!utf8)
		utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL) ?: LC_GLOBAL_LOCALE;

	locale_t previous = uselocale(utf8);
	size_t width = 0;
	for (size_t i = 0; i < size;) {
		mbstate_t state = {};
		wchar_t character = L'?';
		size_t length = mbrtowc(&character, text + i, size - i, &state);
		int columns = wcwidth(character);

		width += columns < 0 ? 1 : (size_t)columns;
		i += length > 0 && length <= size - i ? length : 1;
	}
	uselocale(previous);
	return width;
}

size_t display_width(const char *text) {
	return measure(text, strlen(text));
}

size_t wrap_point(const char *text, size_t width) {
	size_t size = 0;
	size_t used = 0;

	while (text[size]) {
		size_t word = strspn(text + size, " ");
		word += strcspn(text + size + word, " ");
		used += measure(text + size, word);
		if (used > width && size > 0)
			break;
		size += word;
	}
	return size;
}

void table_clear(Table *table) {
	FOR_EACH (row, *table) {
		for (size_t i = 0; i < row->count; i++)
			free(row->cells[i].text);
		free(row->block);
	}
	free(table->items);
	*table = (Table){};
}

void table_row(Table *table) {
	*PUSH(*table) = (Row){};
}

void table_cell(Table *table, Style style, const char *format, ...) {
	Row *row = &table->items[table->count - 1];
	va_list arguments;

	assert(row->count < TABLE_COLUMNS_MAX);
	va_start(arguments, format);
	AUTO_FREE char *text = xvformat(format, arguments);
	va_end(arguments);
	/* Sanitised now, because that changes its width. */
	row->cells[row->count++] = (Cell){ text_sanitize(text, TEXT_LINE, TEXT_MAX), style };
}

void table_block(Table *table, const char *text) {
	replace_string(&table->items[table->count - 1].block, xstrdup(text));
}

void table_headings(Table *table, const char *headings) {
	table_row(table);
	while (*headings) {
		int length = (int)strcspn(headings, " ");

		table_cell(table, STYLE_BOLD, "%.*s", length, headings);
		headings += length + (headings[length] == ' ');
	}
}

static void print_last_cell(const Cell *cell, size_t start) {
	size_t columns = output_screen()->columns;
	size_t width = columns >= start + WRAP_WIDTH_MIN ? columns - start : SIZE_MAX;
	const char *rest = cell->text;

	for (;;) {
		size_t size = wrap_point(rest, width);

		print(cell->style, "%.*s\n", (int)size, rest);
		rest += size + strspn(rest + size, " ");
		if (!*rest)
			return;
		print(STYLE_PLAIN, "%*s", (int)start, "");
	}
}

static void print_row(const Table *table, const Row *row, const size_t *widths) {
	size_t count = row->count;
	size_t start = (size_t)table->indent;

	while (count > 1 && is_empty(row->cells[count - 1].text))
		count--;
	print(STYLE_PLAIN, "%*s", table->indent, "");
	for (size_t i = 0; i + 1 < count; i++) {
		const Cell *cell = &row->cells[i];

		/* A column that is empty in every row takes no room. */
		if (widths[i] == 0)
			continue;
		print(cell->style, "%s", cell->text);
		print(STYLE_PLAIN, "%*s", (int)(widths[i] - display_width(cell->text) + GAP), "");
		start += widths[i] + GAP;
	}
	print_last_cell(&row->cells[count - 1], start);
	print_block(table->indent + BLOCK_INDENT, row->block);
}

void table_print(const Table *table) {
	size_t widths[TABLE_COLUMNS_MAX] = {};

	FOR_EACH (row, *table)
		for (size_t i = 0; i < row->count; i++)
			widths[i] = MAX(widths[i], display_width(row->cells[i].text));
	FOR_EACH (row, *table)
		if (row->count > 0)
			print_row(table, row, widths);
}
