#pragma once

/*
 * Containers and virtual machines, which a service's `control` puts in place of a unit. The functions mirror
 * those of backend/backend.h. Workers do the talking, and neither engine is listened to: each is asked.
 */

#include "backend/backend.h"
#include "check/check.h"
#include "worker/pool.h"

typedef struct Control {
	Check action; /* of a type in check/action/control.h; its name is the container's or the domain's */
	usec_t interval;     /* between the looks of a watch */
	usec_t job_timeout;  /* for the engine to answer a start, say */
	usec_t stop_timeout; /* for a stop to take effect */
	usec_t kill_timeout;
} Control;

/* "docker" or "libvirt". */
static inline const char *control_backend_name(const Control *control) {
	return control->action.type->name;
}

typedef struct Controller Controller;

Controller *controller_new(Pool *pool);
/* Everything pending must have been cancelled. */
void controller_free(Controller *controller);

/* In each of these, `control` must outlive what is pending. */

/* Calls back with the first state and with each change. It also hears what any query finds. */
Pending *control_watch(Controller *controller, const Control *control, UnitStateFn changed, void *userdata);
/* Has a watch look now, because there is a sign of a change. */
void control_watch_hasten(Pending *watch);
Pending *control_query(Controller *controller, const Control *control, UnitStateFn done, void *userdata);
/* A stop or a kill touches only the run with that `invocation`, and ends as JOB_IGNORED if that lives on. */
Pending *control_run_job(Controller *controller, const Control *control, JobVerb verb, const char *invocation,
			 JobEndFn done, void *userdata);
