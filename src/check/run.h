#pragma once

/* Runs a check in a worker. */

#include "check/check.h"
#include "worker/pool.h"

extern const JobKind check_job;

/* The callback may take the result with MOVE(). */
typedef void (*CheckDoneFn)(CheckResult *result, Pace pace, void *userdata);

/* For a type with `run`. The context's `check`, `timeout` and `deadline` are filled in by the worker. */
Pending *check_submit(Pool *pool, const Check *check, const CheckContext *context, Pace pace,
		      CheckDoneFn done, void *userdata);

/* For a type with `answer`. */
void check_answer(const Check *check, const Knowledge *known, CheckResult *result);

/* What the worker does: runs it here and now, times it and masks its secrets. */
void check_execute(const Check *check, const CheckContext *context, CheckResult *result);
