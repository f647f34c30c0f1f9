#include "fixture.h"

#include <unistd.h>

void write_global(const char *text) {
	test_write("sermo.yml", FORMAT("%s\npaths: {catalog: %s}\n", text, test_path("catalog")));
}

static void release(void *generation) {
	generation_unref(generation);
}

const Generation *load(void) {
	const LoadOptions options = { .path = test_path("sermo.yml"), .backend = "none" };

	if (access(options.path, F_OK) < 0)
		write_global("");

	Generation *generation = generation_load(&options, test_parser()->issues);
	arena_adopt(test_arena(), generation, release);
	return generation;
}

const ServiceSpec *load_service(const char *text) {
	test_write("services/web.yml", text);

	const Generation *generation = load();
	cr_assert(generation, "%s", test_errors());
	return generation_find(generation, "web");
}

const char *errors_of_service(const char *text) {
	test_write("services/web.yml", text);
	cr_expect_null(load(), "accepted: %s", text);
	return test_errors();
}

const ServiceCheck *find_check(const ServiceSpec *spec, const char *name) {
	FOR_EACH (entry, spec->checks)
		if (streq(entry->check.name, name))
			return entry;
	cr_assert_fail("there is no check '%s'", name);
	abort();
}

bool check_was_given(const ServiceSpec *spec, const char *name, const char *value) {
	const Check *check = &find_check(spec, name)->check;
	return memmem(check->definition, check->definition_size, value, strlen(value) + 1);
}
