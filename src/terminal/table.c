#include "terminal/table.h"

#include <locale.h>
#include <wchar.h>

#include "base/bus-json.h"
#include "base/text.h"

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
		FOR_EACH (stroke, row->drawing)
			free(stroke->text);
		free(row->drawing.items);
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

void row_draw(Row *row, Style style, const char *text) {
	Cell *last = row->drawing.count > 0 ? &row->drawing.items[row->drawing.count - 1] : NULL;

	if (last && last->style == style)
		replace_string(&last->text, xformat("%s%s", last->text, text));
	else
		*PUSH(row->drawing) = (Cell){ xstrdup(text), style };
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

/* Prints the first `count` columns in full, and returns where the next one starts. */
static size_t print_columns(const Table *table, const Row *row, const size_t *widths, size_t count) {
	size_t start = (size_t)table->indent;

	print(STYLE_PLAIN, "%*s", table->indent, "");
	for (size_t i = 0; i < count; i++) {
		const char *text = row->cells[i].text ?: "";

		/* A column that is empty in every row takes no room. */
		if (widths[i] == 0)
			continue;
		print(row->cells[i].style, "%s", text);
		print(STYLE_PLAIN, "%*s", (int)(widths[i] - display_width(text) + GAP), "");
		start += widths[i] + GAP;
	}
	return start;
}

static void print_row(const Table *table, const Row *row, const size_t *widths) {
	size_t count = row->count;

	while (count > 1 && is_empty(row->cells[count - 1].text))
		count--;
	if (row->drawing.count > 0) {
		print_columns(table, row, widths, TABLE_COLUMNS_MAX);
		FOR_EACH (stroke, row->drawing)
			print(stroke->style, "%s", stroke->text);
		print(STYLE_PLAIN, "\n");
	} else {
		print_last_cell(&row->cells[count - 1], print_columns(table, row, widths, count - 1));
	}
	print_block(table->indent + BLOCK_INDENT, row->block);
}

static void measure_columns(const Table *table, size_t *widths) {
	FOR_EACH (row, *table)
		for (size_t i = 0; i < row->count; i++)
			widths[i] = MAX(widths[i], display_width(row->cells[i].text));
}

size_t table_width(const Table *table) {
	size_t widths[TABLE_COLUMNS_MAX] = {};
	size_t total = (size_t)table->indent;

	measure_columns(table, widths);
	for (size_t i = 0; i < COUNT(widths); i++)
		total += widths[i] > 0 ? widths[i] + GAP : 0;
	return total;
}

void table_print(const Table *table) {
	size_t widths[TABLE_COLUMNS_MAX] = {};

	measure_columns(table, widths);
	FOR_EACH (row, *table)
		if (row->count > 0)
			print_row(table, row, widths);
}
