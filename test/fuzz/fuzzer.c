/*
 * One libFuzzer program for all specimens; see tools/fuzz. SERMO_SPECIMEN names the target, whose seeds are
 * written to the directory SERMO_SEEDS. Without a target it lists them.
 */

#include <err.h>
#include <fcntl.h>
#include <stdio.h>

#include "base/io.h"
#include "base/text.h"
#include "replay.h"

#define TURN_SEPARATOR "\n~~\n"

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
const char *__asan_default_options(void);
const char *__lsan_default_suppressions(void);

static Trial *trial;

/* In place of memory_cap(). */
const char *__asan_default_options(void) {
	return "max_allocation_size_mb=256:allocator_may_return_null=1";
}

/* It leaks when an allocation fails. The unit tests still see a result that we do not free. */
const char *__lsan_default_suppressions(void) {
	return "leak:libmariadb.so";
}

static void write_seeds(const Specimen *specimen, const char *directory) {
	FOR_EACH (seed, specimen->seeds) {
		AUTO_FREE char *path = xformat("%s/seed-%td", directory, seed - specimen->seeds.items);
		AUTO_CLOSE int fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0644);
		AUTO(buffer_clear) Buffer input = {};

		FOR_EACH (turn, seed->turns) {
			buffer_puts(&input, turn == seed->turns.items ? "" : TURN_SEPARATOR);
			buffer_append(&input, buffer_text(turn), turn->size);
		}
		if (write_all(fd, input.data, input.size) < 0)
			err(EXIT_FAILURE, "cannot write %s", path);
	}
}

static void end_trial(void) {
	trial_free(trial);
}

int LLVMFuzzerInitialize(int *argc, char ***argv) {
	const char *target = getenv("SERMO_SPECIMEN");
	const char *seeds = getenv("SERMO_SEEDS");
	const Specimens *specimens = specimens_load();

	FOR_EACH (specimen, *specimens) {
		if (specimen->peer == PEER_NONE)
			continue;
		if (!target)
			puts(specimen->name);
		if (!streq(specimen->name, target))
			continue;
		/* An input can name any address, as in a redirect. */
		if (!network_isolate())
			err(EXIT_FAILURE, "cannot make a network namespace");
		if (seeds)
			write_seeds(specimen, seeds);
		trial = trial_new(specimen, specimen->peer);
		return atexit(end_trial);
	}
	if (target)
		errx(EXIT_FAILURE, "there is no specimen '%s' with a peer", target);
	exit(EXIT_SUCCESS);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
	AUTO(turns_clear) Turns turns = {};
	AUTO(check_result_clear) CheckResult result = {};
	const uint8_t *end = data + size;

	for (const uint8_t *next;
	     (next = memmem(data, end - data, TURN_SEPARATOR, strlen(TURN_SEPARATOR)));) {
		buffer_append(PUSH(turns), data, next - data);
		data = next + strlen(TURN_SEPARATOR);
	}
	buffer_append(PUSH(turns), data, end - data);

	const char *fault = replay(trial, &turns, ENDING_HANGS_UP, &result);
	if (fault) {
		warnx("%s: %s", fault, result.message ?: "");
		abort();
	}
	return 0;
}
