#include "base/io.h"
#include "base/log.h"
#include "base/quantity.h"
#include "config/field.h"
#include "helper/helper.h"
#include "lock/locks.h"

/* Nobody is watching a backup, so it can outwait a slow stop. */
#define TAKE_PATIENCE (1 * HOUR)
#define RELEASE_PATIENCE (10 * SECOND)
#define RETRY (100 * MSEC)

typedef int (*FenceFn)(const char *runtime, const char *service, const char *unit, const char *invocation,
		       Error *error);

static int persist(const Errand *errand, FenceFn change, usec_t patience, Error *error) {
	const char *unit = errand->arguments[0];
	const char *invocation = getenv("INVOCATION_ID");
	usec_t deadline = clock_now() + patience;
	bool has_told = false;

	if (!invocation || name_problem(unit))
		return error_set(error, -EINVAL, "only a unit that sermo-generator wrote can do that");
	for (;;) {
		int r = change(errand->runtime, errand->service, unit, invocation, error);
		if ((r != -EAGAIN && r != -EBUSY) || clock_now() >= deadline)
			return r;
		if (r == -EBUSY && !has_told)
			log_about_unit(unit, LOG_NOTICE, "%s waits, for %s at most: %s", unit,
				       format_duration(patience).text, error->message);
		has_told |= r == -EBUSY;
		clock_sleep_until(clock_now() + RETRY);
	}
}

int run_fence(const Errand *errand) {
	Error error;

	/* If this fails, so does taking the lock, which says why. */
	make_directories(errand->runtime, 0755);
	if (persist(errand, fence_take, TAKE_PATIENCE, &error) >= 0)
		return EXIT_OK;
	log_about_unit(errand->arguments[0], LOG_ERR, "%s does not start, since it cannot lock %s: %s",
		       errand->arguments[0], errand->service, error.message);
	return EXIT_ERROR;
}

int run_unfence(const Errand *errand) {
	Error error;

	if (persist(errand, fence_release, RELEASE_PATIENCE, &error) >= 0)
		return EXIT_OK;
	log_error("%s: cannot release the lock of %s: %s", errand->service, errand->arguments[0],
		  error.message);
	return EXIT_ERROR;
}
