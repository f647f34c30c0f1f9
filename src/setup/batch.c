#include "setup/batch.h"

#include <sys/stat.h>
#include <unistd.h>

#include "base/io.h"
#include "base/text.h"
#include "build-info.h"
#include "config/yaml.h"
#include "setup/main-file.h"
#include "setup/transaction.h"
#include "terminal/output.h"

#define ERRORS_SHOWN 3

static bool is_same_directory(const char *a, const char *b) {
	AUTO_FREE char *one = realpath(a, NULL) ?: path_normalize(a);
	AUTO_FREE char *other = realpath(b, NULL) ?: path_normalize(b);

	return streq(one ?: a, other ?: b);
}

Batch batch_begin(const Existing *existing, const char *folder) {
	const PathSettings *paths = &existing->settings.paths;
	const Directories *listed = streq(folder, "services") ? &paths->services : &paths->watches;
	AUTO_FREE char *base = path_directory(existing->main_file);
	Batch batch = { existing, folder, arena_format(existing->arena, "%s/%s", base, folder) };

	/* The loader knows a directory only by the spelling in `paths`. */
	FOR_EACH (directory, *listed)
		if (is_same_directory(directory->path, batch.directory))
			return (Batch){ existing, folder, directory->path };
	batch.extends_paths = true;
	return batch;
}

Batch batch_begin_in_place(const Existing *existing) {
	const Batch usual = batch_begin(existing, "services");

	return usual.extends_paths
		       ? (Batch){ existing, usual.folder, existing->settings.paths.services.items->path }
		       : usual;
}

static const char *path_of(const Batch *batch, const char *name) {
	return arena_format(batch->existing->arena, "%s/%s.yml", batch->directory, name);
}

static bool is_taken(const Batch *batch, const char *name) {
	struct stat status;

	return strings_contains(&batch->existing->names, name) || strings_contains(&batch->reserved, name) ||
	       lstat(path_of(batch, name), &status) == 0;
}

const char *batch_reserve_name(Batch *batch, const char *wanted) {
	Arena *arena = batch->existing->arena;
	const char *name = arena_strdup(arena, wanted);

	for (unsigned number = 2; is_taken(batch, name); number++)
		name = arena_format(arena, "%s-%u", wanted, number);
	strings_add_in(arena, &batch->reserved, name);
	return name;
}

Draft *batch_add(Batch *batch, const char *name, const char *text) {
	Arena *arena = batch->existing->arena;
	Draft *draft = ARENA_NEW(arena, Draft);

	*draft = (Draft){ name, path_of(batch, name), arena_strdup(arena, text) };
	*ARENA_PUSH(arena, batch->drafts) = draft;
	return draft;
}

size_t batch_count(const Batch *batch) {
	size_t count = 0;

	FOR_EACH (draft, batch->drafts)
		count += !(*draft)->fault;
	return count;
}

static int draft_main_file(Batch *batch, Error *error) {
	const Existing *existing = batch->existing;
	AUTO(buffer_clear) Buffer old = {};

	/* Only the built-in one may be missing. */
	if (existing->lacks_main_file && !streq(existing->main_file, SERMO_CONFIG_FILE))
		batch->new_main = "";
	if (!batch->extends_paths)
		return 0;

	int r = existing->lacks_main_file ? 0 : read_file(existing->main_file, YAML_SIZE_MAX, &old);
	if (r < 0)
		return error_set_errno(error, r, "cannot read %s", existing->main_file);
	AUTO_FREE char *edited = main_file_add_folder(buffer_text(&old), batch->folder);
	if (!edited || strlen(buffer_text(&old)) != old.size)
		return error_set(error, -EINVAL, "cannot edit %s safely; add '%s' to its paths.%s yourself",
				 existing->main_file, batch->folder, batch->folder);
	batch->old_main = arena_strdup(existing->arena, buffer_text(&old));
	batch->new_main = arena_strdup(existing->arena, edited);
	return 0;
}

static Proposals propose(const Batch *batch) {
	Arena *arena = batch->existing->arena;
	Proposals proposals = {};

	if (batch->new_main)
		*ARENA_PUSH(arena, proposals) = (Proposal){ batch->existing->main_file, batch->new_main };
	FOR_EACH (draft, batch->drafts)
		if (!(*draft)->fault)
			*ARENA_PUSH(arena, proposals) = (Proposal){ (*draft)->path, (*draft)->text };
	return proposals;
}

/* Returns whether any draft is to blame. */
static bool blame(Batch *batch, const Issues *issues) {
	size_t count_before = batch_count(batch);

	FOR_EACH (issue, *issues) {
		FOR_EACH (entry, batch->drafts) {
			Draft *draft = *entry;
			bool is_its_scope =
				streq(issue->scope, draft->name) && !streq(issue->scope, "global");

			if (issue->severity == SEVERITY_ERROR &&
			    (is_its_scope || streq(issue->file, draft->path)))
				draft->fault =
					draft->fault ?: arena_strdup(batch->existing->arena, issue->text);
		}
	}
	return batch_count(batch) < count_before;
}

static int refuse(const Issues *issues, Error *error) {
	AUTO_FREE char *errors = issues_describe_errors(issues, ERRORS_SHOWN);

	return error_set(error, -EINVAL, "the configuration would be invalid:\n%s", errors);
}

int batch_judge(Batch *batch, Error *error) {
	int r = draft_main_file(batch, error);
	if (r < 0)
		return r;

	for (;;) {
		AUTO(issues_clear) Issues issues = {};
		const Proposals proposals = propose(batch);

		if (existing_judge(batch->existing, &proposals, &issues))
			return 0;
		if (!blame(batch, &issues))
			return refuse(&issues, error);
	}
}

int batch_confirm(const Batch *batch, Error *error) {
	AUTO(issues_clear) Issues issues = {};
	const Proposals proposals = propose(batch);

	return existing_judge(batch->existing, &proposals, &issues) ? 0 : refuse(&issues, error);
}

int batch_write(Batch *batch, Error *error) {
	const Existing *existing = batch->existing;
	AUTO(transaction_end) Transaction *transaction = transaction_begin();
	AUTO_FREE char *backup = NULL;

	FOR_EACH (draft, batch->drafts) {
		int r = (*draft)->fault
				? 0
				: transaction_create(transaction, (*draft)->path, (*draft)->text, error);
		if (r < 0)
			return r;
	}

	int r = 0;
	if (batch->new_main && existing->lacks_main_file)
		r = transaction_create(transaction, existing->main_file, batch->new_main, error);
	else if (batch->new_main)
		r = transaction_replace(transaction, existing->main_file,
					&(Revision){ batch->old_main, batch->new_main }, &backup, error);
	if (r < 0)
		return r;
	transaction_commit(transaction);
	batch->backup = arena_strdup(existing->arena, backup);
	return 0;
}

int batch_report_failure(int code, const Error *error) {
	int status =
		fail(code == -EINVAL ? EXIT_CONFIG : EXIT_ERROR, "nothing was written: %s", error->message);

	if (code == -EACCES && geteuid() != 0)
		hint("run it as root, or name a configuration of your own with --config");
	return status;
}
