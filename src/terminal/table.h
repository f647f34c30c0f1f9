#pragma once

/* Columns that line up, whatever script their text is in. On a terminal the last one wraps. */

#include "base/alloc.h"
#include "terminal/output.h"

#define TABLE_COLUMNS_MAX 8

typedef struct Cell {
	char *text;
	Style style;
} Cell;

typedef struct Row {
	Cell cells[TABLE_COLUMNS_MAX];
	size_t count;
	char *block;
	struct {
		Cell *items;
		size_t count;
	} drawing;
} Row;

/* Adds to what is drawn to the right of all columns, which may change its style along the way. */
void row_draw(Row *row, Style style, const char *text);

/* Zero is an empty table. */
typedef struct Table {
	Row *items;
	size_t count;
	int indent;
} Table;

void table_clear(Table *table);
DEFINE_AUTO_CLEAR(Table, table_clear)

/* Adds a row of headings, which are given as one string with spaces between them. */
void table_headings(Table *table, const char *headings);
void table_row(Table *table);
/* These two add to the last row: a cell, and lines that are printed beneath it. */
void table_cell(Table *table, Style style, const char *format, ...) PRINTF_LIKE(3, 4);
void table_block(Table *table, const char *text);

/* Where the drawings start. */
size_t table_width(const Table *table);
void table_print(const Table *table);

/* How many columns of a terminal this UTF-8 text takes. */
size_t display_width(const char *text);
/* The size in bytes of the whole words that fit in `width`, or of the first word if none does. */
size_t wrap_point(const char *text, size_t width);
