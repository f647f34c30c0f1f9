#pragma once

/*
 * The locks of `fenced_by`. Their companion units take and release them without sermod. This logs that, and
 * removes one whose unit has ended without its companion having noticed.
 */

#include "daemon/service.h"

/* `locks` are the service's active ones. */
void fences_follow(Service *service, const Locks *locks);
void fences_forget(Service *service);
