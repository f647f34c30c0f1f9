#include "monit/trial.h"

#include "model/generation.h"
#include "monit/render.h"

/* There is no sermo.env here, and nobody can put one. */
#define ROOT "/proc/self/sermo"

static void add_file(Transcript *files, const char *path, json_t *document) {
	AUTO_FREE char *text = monit_render_yaml(document);
	Buffer *content = ARENA_NEW(files->arena, Buffer);

	*content = (Buffer){ .data = arena_strdup(files->arena, text), .size = strlen(text) };
	hashmap_set(&files->entries[TRANSCRIPT_FILE], path, content);
}

static void add_directory(Transcript *files, const char *directory, json_t *documents, Buffer *listing) {
	for (size_t i = 0; i < json_array_size(documents); i++) {
		const char *path = arena_format(files->arena, "%s/trial-%zu.yml", directory, i);

		add_file(files, path, json_array_get(documents, i));
		buffer_append(listing, path, strlen(path) + 1);
	}
	hashmap_set(&files->entries[TRANSCRIPT_DIRECTORY], directory, listing);
}

/* Any of the three may be NULL. */
static const char *judge(Translation *translation, json_t *global, json_t *services, json_t *watches) {
	AUTO(transcript_free) Transcript *files = NEW(Transcript);
	AUTO(buffer_clear) Buffer service_files = {};
	AUTO(buffer_clear) Buffer watch_files = {};
	AUTO(issues_clear) Issues issues = {};
	const LoadOptions options = { .path = ROOT "/sermo.yml", .backend = "none", .replay = files };

	files->arena = arena_new();
	add_file(files, options.path, global ?: new_map(translation));
	add_directory(files, ROOT "/services", services, &service_files);
	add_directory(files, ROOT "/watches", watches, &watch_files);
	generation_unref(generation_load(&options, &issues));

	FOR_EACH (issue, issues)
		if (issue->severity == SEVERITY_ERROR)
			return arena_strdup(translation->arena, issue->message);
	return issues.n_errors > 0 ? "it has too many mistakes to list" : NULL;
}

const char *try_global(Translation *translation, json_t *document) {
	return judge(translation, document, NULL, NULL);
}

const char *try_service(Translation *translation, json_t *document) {
	AUTO(json_decref) json_t *list = json_pack("[o]", json_copy(document));

	/* There are no notifiers in this trial. */
	json_object_del(json_array_get(list, 0), "notify");
	return judge(translation, NULL, list, NULL);
}

const char *try_watch(Translation *translation, json_t *document) {
	AUTO(json_decref) json_t *list = json_pack("[O]", document);

	return judge(translation, NULL, NULL, list);
}

const char *try_in_service(Translation *translation, json_t *watch) {
	AUTO(json_decref) json_t *document = json_pack("{s{sO}}", "watches", "test", watch);

	const char *objection = try_service(translation, document);

	return objection ? after_prefix(objection, "watches.test.") ?: objection : NULL;
}

const char *try_all(Translation *translation) {
	return judge(translation, translation->global, translation->services, translation->watches);
}
