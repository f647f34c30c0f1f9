#pragma once

/* Series drawn in one line each. A character says all; its colour only repeats that. */

#include "base/bus-json.h"
#include "base/clock.h"
#include "terminal/table.h"

#define CHART_CELLS_MAX 60
#define CHART_CELLS_MIN 12

/* How many cells fit beside the table: 0 in a pipe, or if the terminal is too narrow. */
size_t chart_cells_beside(const Table *table, const Screen *screen);

typedef struct Chart {
	usec_t span; /* that the series was asked for */
	size_t n_cells;
	bool unicode;
} Chart;

/* From a reply of GetSlaSeries: the higher a cell, the more of its cycles were up. */
void chart_availability(const Chart *chart, const json_t *reply, Row *row);
/* From a reply of GetMetricSeries: averages, from zero to the highest of them. */
void chart_metric(const Chart *chart, const json_t *reply, Row *row);
/* The heading above charts, with a word at each end. */
void chart_heading(size_t n_cells, const char *oldest, Row *row);

void print_availability_legend(bool unicode);
