#include "daemon/diagnostics.h"

#include "daemon/background.h"
#include "daemon/issues-json.h"
#include "daemon/log-file.h"

/* The thread's own. */
typedef struct Review {
	LoadOptions options;
	Issues issues;
} Review;

struct Diagnostics {
	LogFile file;
	usec_t interval;
	Timer *tick;
	Background *reviewer;
	Review *review;
};

static void review_free(Review *review) {
	if (review)
		issues_clear(&review->issues);
	free(review);
}

static void run_review(void *data) {
	Review *review = data;

	generation_unref(generation_load(&review->options, &review->issues));
}

static void on_reviewed(void *userdata) {
	Diagnostics *diagnostics = userdata;
	const Issues *issues = &diagnostics->review->issues;

	background_free(MOVE(diagnostics->reviewer), 0);
	log_file_append(&diagnostics->file,
			json_pack("{so so}", "warnings", issues_to_json(issues, SEVERITY_WARNING), "errors",
				  issues_to_json(issues, SEVERITY_ERROR)));
	review_free(MOVE(diagnostics->review));
}

static void on_tick(void *userdata) {
	Diagnostics *diagnostics = userdata;

	timer_set(diagnostics->tick, clock_now() + diagnostics->interval);
	if (diagnostics->reviewer)
		return;
	diagnostics->review = NEW(Review);
	diagnostics->review->options = diagnostics->file.manager->load_options;
	diagnostics->reviewer = background_start(run_review, diagnostics->review, on_reviewed, diagnostics);
	if (!diagnostics->reviewer)
		review_free(MOVE(diagnostics->review));
}

void diagnostics_configure(Diagnostics *diagnostics) {
	if (!diagnostics)
		return;
	const EngineSettings *engine = &diagnostics->file.manager->generation->settings.engine;
	const bool has_moved = log_file_set_path(&diagnostics->file, engine->diagnostics);

	if (!engine->diagnostics)
		timer_stop(diagnostics->tick);
	else if (has_moved || diagnostics->interval != engine->diagnostics_interval)
		timer_set(diagnostics->tick, 0);
	diagnostics->interval = engine->diagnostics_interval;
}

Diagnostics *diagnostics_new(Manager *manager) {
	Diagnostics *diagnostics = NEW(Diagnostics);

	*diagnostics =
		(Diagnostics){ .file = { manager, "diagnostics" }, .tick = timer_new(on_tick, diagnostics) };
	manager->diagnostics = diagnostics;
	diagnostics_configure(diagnostics);
	return diagnostics;
}

void diagnostics_free(Diagnostics *diagnostics) {
	if (!diagnostics)
		return;
	diagnostics->file.manager->diagnostics = NULL;
	if (background_free(diagnostics->reviewer, 1))
		review_free(diagnostics->review);
	timer_free(diagnostics->tick);
	log_file_clear(&diagnostics->file);
	free(diagnostics);
}
