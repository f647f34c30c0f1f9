#include "setup/discover.h"

#include <sys/stat.h>
#include <unistd.h>

#include "base/io.h"
#include "base/text.h"
#include "setup/filter.h"
#include "setup/report.h"
#include "setup/service-file.h"
#include "terminal/output.h"

typedef struct Discovering {
	const DiscoverOptions *options;
	Strings directories; /* --dir as it was spelt, and without links */
	Existing *existing;
	UnitFinder finder;
	Findings findings;
	size_t n_hidden;          /* programs of login sessions */
	size_t n_without_process; /* units that have a profile and no service */
} Discovering;

static void discovering_clear(Discovering *discovering) {
	strings_clear(&discovering->directories);
	unit_finder_clear(&discovering->finder);
	existing_free(discovering->existing);
}
DEFINE_AUTO_CLEAR(Discovering, discovering_clear)

static int read_options(Discovering *discovering) {
	const char *directory = discovering->options->directory;
	struct stat status;

	if (strings_contains(discovering->options->excluded, ""))
		return fail(EXIT_USAGE, "--exclude needs a term; an empty one would drop everything");
	if (!directory)
		return EXIT_OK;

	AUTO_FREE char *resolved = realpath(directory, NULL);
	if (!resolved || stat(resolved, &status) < 0)
		return fail(EXIT_ERROR, "cannot use --dir %s: %s", directory, errno_text(errno));
	if (!S_ISDIR(status.st_mode))
		return fail(EXIT_ERROR, "cannot use --dir %s: %s", directory, errno_text(ENOTDIR));
	strings_add(&discovering->directories, resolved);

	AUTO_FREE char *absolute = global_file_path(directory);
	AUTO_FREE char *normal = path_normalize(absolute);
	if (normal && !streq(normal, resolved))
		strings_add(&discovering->directories, normal);
	return EXIT_OK;
}

static bool is_wanted(const Discovering *discovering, const Program *program) {
	FOR_EACH (term, *discovering->options->excluded)
		if (program_mentions(program, *term))
			return false;
	FOR_EACH (directory, discovering->directories)
		if (program_lies_in(program, *directory))
			return true;
	return discovering->directories.count == 0;
}

static void select_findings(Discovering *discovering, const Candidates *candidates) {
	FOR_EACH (candidate, *candidates) {
		const Program *program = &candidate->program;

		if (!is_wanted(discovering, program))
			continue;
		/* A desktop has hundreds of the second kind. */
		if (!program->head)
			discovering->n_without_process +=
				candidate->fitting.profile && !candidate->service && !candidate->obstacle;
		else if (program->origin == ORIGIN_LOGIN && program->listeners.count == 0 &&
			 !discovering->options->directory)
			discovering->n_hidden++;
		else
			ARENA_PUSH(discovering->existing->arena, discovering->findings)->candidate =
				candidate;
	}
}

static void draft_service(Discovering *discovering, Batch *batch, Finding *finding) {
	const Existing *existing = discovering->existing;
	const Candidate *candidate = finding->candidate;

	finding->skipped = candidate->service ? arena_format(existing->arena, "it is configured as '%s'",
							     candidate->service)
					      : candidate->obstacle;
	if (finding->skipped)
		return;

	const char *name =
		batch_reserve_name(batch, candidate_name(existing, &discovering->finder, candidate));
	AUTO_FREE char *text = service_file_for_discover(existing, candidate, name);
	finding->draft = batch_add(batch, name, text);
}

static int write_services(Discovering *discovering) {
	Batch batch = batch_begin_in_place(discovering->existing);
	Error error;

	FOR_EACH (finding, discovering->findings)
		draft_service(discovering, &batch, finding);

	int r = batch_count(&batch) > 0 ? batch_judge(&batch, &error) : 0;
	if (r >= 0 && batch_count(&batch) > 0)
		r = batch_write(&batch, &error);
	if (r < 0)
		return batch_report_failure(r, &error);

	FOR_EACH (finding, discovering->findings)
		if (finding->draft && finding->draft->fault)
			finding->skipped =
				arena_format(discovering->existing->arena, "its file would be invalid: %s",
					     MOVE(finding->draft)->fault);
	return EXIT_OK;
}

static void advise(const Discovering *discovering) {
	size_t n_written = 0;
	size_t n_open = 0;

	FOR_EACH (finding, discovering->findings) {
		const Candidate *candidate = finding->candidate;

		n_written += finding->draft != NULL;
		n_open += !candidate->service && !candidate->obstacle;
		if (finding->draft && candidate->fitting.remark)
			warning("%s: %s", finding->draft->name, candidate->fitting.remark);
		if (finding->draft && !candidate->program.unit && discovering->existing->backend)
			warning("%s: no unit runs it, so Sermo can watch it, but not restart it",
				finding->draft->name);
	}
	if (discovering->options->json)
		return;
	if (discovering->n_hidden > 0)
		hint("what runs in login sessions and listens on no port is shown only with --dir");
	if (discovering->n_without_process > 0)
		hint("units without a process are left out; 'sermoctl wizard service' offers them");
	if (n_written > 0)
		hint("run 'sermoctl daemon reload' to supervise them; Sermo acts on none until you remove "
		     "its dry_run");
	else if (n_open > 0 && !discovering->options->write)
		hint("with --write, %zu of these would get a service file in dry-run mode", n_open);
}

static void report(const Discovering *discovering) {
	const DiscoverOptions *options = discovering->options;
	Arena *arena = discovering->existing->arena;

	if (options->json) {
		report_as_json(&discovering->findings);
	} else if (!options->write || !options->quiet) {
		report_as_table(arena, &discovering->findings);
		if (options->write)
			report_writing(arena, &discovering->findings);
	}
	if (geteuid() != 0)
		warning("only root sees the executables, directories and ports of other users' processes");
	advise(discovering);
}

static int run(Discovering *discovering, const LoadOptions *load) {
	bool writes = discovering->options->write;
	Candidates candidates;
	Error error;

	const Existing *existing = discovering->existing = existing_load(load);
	if (existing->errors && writes)
		return existing_refuse(existing);
	if (existing->errors)
		warning("the configuration is invalid or unreadable, so it is not known for sure what has a "
			"service; "
			"see 'sermoctl config validate'");

	discovering->finder.backend = existing->backend;
	if (candidates_find(existing, &discovering->finder, &candidates, &error) < 0)
		return fail(EXIT_ERROR, "%s", error.message);
	if (candidates.unit_error && writes)
		return fail(EXIT_ERROR, "%s, so nothing was written", candidates.unit_error);
	if (candidates.unit_error)
		warning("%s, so units are missing from this list", candidates.unit_error);

	select_findings(discovering, &candidates);
	int status = writes ? write_services(discovering) : EXIT_OK;
	if (status == EXIT_OK)
		report(discovering);
	return status;
}

int discover_main(const LoadOptions *load, const DiscoverOptions *options) {
	AUTO(discovering_clear) Discovering discovering = { .options = options };

	output_open(options->json, options->quiet);
	return output_close(read_options(&discovering) ?: run(&discovering, load));
}
