#include "ctl/chart.h"

#include "base/text.h"

#define USUAL_COLUMNS 80
#define N_BANDS 4
#define N_LEVELS 8

typedef struct Glyphs {
	const char *gap;
	const char *up;
	const char *down[N_BANDS];
	const char *levels[N_LEVELS];
} Glyphs;

static const Glyphs blocks = { "·", "▇", { "▅", "▃", "▂", "▁" }, { "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█" } };
static const Glyphs ascii = { ".", "=", { "1", "2", "3", "4" }, { "_", "_", "-", "-", "+", "+", "#", "#" } };

/* What fell into one cell. Without weight it is a gap. */
typedef struct Bin {
	double sum;
	double weight;
} Bin;

size_t chart_cells_beside(const Table *table, const Screen *screen) {
	size_t columns = screen->columns ?: USUAL_COLUMNS;
	size_t used = table_width(table);

	if (!screen->terminal || columns < used + CHART_CELLS_MIN)
		return 0;
	return MIN(columns - used, CHART_CELLS_MAX);
}

/* A bucket that is wider than a cell fills several, lest the others pass for gaps. */
static void add_point(const Chart *chart, const json_t *reply, const json_t *point, Bin share, Bin *bins) {
	usec_t step = MAX(get_int(reply, "step_usec"), 1);
	int64_t n_buckets = MAX(chart->span / step, 1);
	int64_t position = (get_int(point, "start") - get_int(reply, "since")) / step;
	size_t bucket = (size_t)MIN(MAX(position, 0), n_buckets - 1);
	size_t first = bucket * chart->n_cells / (size_t)n_buckets;
	size_t end = MAX((bucket + 1) * chart->n_cells / (size_t)n_buckets, first + 1);

	for (size_t i = first; i < end; i++) {
		bins[i].sum += share.sum;
		bins[i].weight += share.weight;
	}
}

static Style style_of_band(size_t band) {
	return band == 0 ? STYLE_WARN : STYLE_BAD;
}

void chart_availability(const Chart *chart, const json_t *reply, Row *row) {
	const Glyphs *glyphs = chart->unicode ? &blocks : &ascii;
	const json_t *series = json_object_get(reply, "series");
	Bin bins[CHART_CELLS_MAX] = {};

	for (size_t i = 0; i < json_array_size(series); i++) {
		const json_t *point = json_array_get(series, i);
		double total = get_real(point, "total");

		add_point(chart, reply, point, (Bin){ total - get_real(point, "up"), total }, bins);
	}
	for (const Bin *bin = bins; bin < bins + chart->n_cells; bin++) {
		size_t band = 0;

		while (band + 1 < N_BANDS && bin->sum * N_BANDS > bin->weight * (double)(band + 1))
			band++;
		if (bin->weight <= 0)
			row_draw(row, STYLE_DIM, glyphs->gap);
		else if (bin->sum <= 0)
			row_draw(row, STYLE_GOOD, glyphs->up);
		else
			row_draw(row, style_of_band(band), glyphs->down[band]);
	}
}

void chart_metric(const Chart *chart, const json_t *reply, Row *row) {
	const Glyphs *glyphs = chart->unicode ? &blocks : &ascii;
	const json_t *points = json_object_get(reply, "points");
	Bin bins[CHART_CELLS_MAX] = {};
	double top = 0;

	for (size_t i = 0; i < json_array_size(points); i++) {
		const json_t *point = json_array_get(points, i);
		double count = get_real(point, "n");

		add_point(chart, reply, point, (Bin){ get_real(point, "avg") * count, count }, bins);
	}
	for (const Bin *bin = bins; bin < bins + chart->n_cells; bin++)
		if (bin->weight > 0)
			top = MAX(top, bin->sum / bin->weight);
	for (const Bin *bin = bins; bin < bins + chart->n_cells; bin++) {
		if (bin->weight <= 0) {
			row_draw(row, STYLE_DIM, glyphs->gap);
			continue;
		}
		size_t level = bin->sum > 0 ? (size_t)(bin->sum / bin->weight / top * N_LEVELS) : 0;
		row_draw(row, STYLE_PLAIN, glyphs->levels[MIN(level, N_LEVELS - 1)]);
	}
}

void chart_heading(size_t n_cells, const char *oldest, Row *row) {
	AUTO_FREE char *text = xformat("%s%*s", oldest, (int)(n_cells - strlen(oldest)), "now");

	row_draw(row, STYLE_DIM, text);
}

void print_availability_legend(bool unicode) {
	const Glyphs *glyphs = unicode ? &blocks : &ascii;

	print(STYLE_GOOD, "%s", glyphs->up);
	print(STYLE_PLAIN, " up   ");
	for (size_t band = 0; band < N_BANDS; band++)
		print(style_of_band(band), "%s", glyphs->down[band]);
	print(STYLE_PLAIN, " down (at most 25/50/75/100%%)   ");
	print(STYLE_DIM, "%s", glyphs->gap);
	print(STYLE_PLAIN, " unobserved\n");
}
