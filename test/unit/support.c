#include "support.h"

#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <systemd/sd-event.h>

#include "base/io.h"
#include "base/text.h"
#include "config/yaml.h"

static Arena *arena;
static Issues issues;
static char *directory;

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *position) {
	return remove(path);
}

static void clean_up(void) {
	if (directory)
		nftw(directory, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
	issues_clear(&issues);
	arena_free(arena);
}

Arena *test_arena(void) {
	if (!arena) {
		arena = arena_new();
		atexit(clean_up);
	}
	return arena;
}

const char *repeat(const char *text, size_t times) {
	size_t length = strlen(text);
	char *repeated = arena_alloc(test_arena(), times * length + 1, 1);

	for (size_t i = 0; i < times * length; i++)
		repeated[i] = text[i % length];
	return repeated;
}

Parser *test_parser(void) {
	static Parser parser;

	parser = (Parser){ .arena = test_arena(), .issues = &issues, .scope = "test" };
	return &parser;
}

const char *test_errors(void) {
	AUTO_FREE char *text = issues_describe_errors(&issues, ISSUES_MAX);

	issues_clear(&issues);
	return arena_strdup(test_arena(), text);
}

Node *test_yaml(const char *text) {
	Node *document = yaml_parse(test_arena(), "test.yml", text, strlen(text), &issues);

	cr_assert(document, "%s", test_errors());
	return document;
}

const char *test_path(const char *name) {
	if (!directory) {
		directory = mkdtemp(arena_strdup(test_arena(), "/tmp/sermo-test-XXXXXX"));
		cr_assert(directory);
	}
	return arena_format(test_arena(), "%s/%s", directory, name);
}

const char *test_write(const char *name, const char *content) {
	const char *path = test_path(name);
	AUTO_FREE char *parent = path_directory(path);

	cr_assert_eq(make_directories(parent, 0755), 0);
	AUTO_CLOSE int fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0644);
	cr_assert_eq(write_all(fd, content, strlen(content)), 0);
	return path;
}

void test_run_loop_once(void) {
	static sd_event *event;

	if (!event)
		cr_assert_geq(sd_event_default(&event), 0);
	cr_assert_geq(sd_event_run(event, 10 * MSEC), 0);
}
