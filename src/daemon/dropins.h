#pragma once

/* Keeps systemd in step with the `systemd` keys. */

#include "daemon/service.h"

/* Has systemd run the generator again, if that would change its output. It blocks; any thread may call it. */
void dropins_renew(const LoadOptions *options, const Generation *generation, Issues *issues);

/*
 * Warns of each file that the configuration in force calls for and systemd does not have. That happens
 * without a reload of ours too: any daemon-reload drops the output of a file that has a mistake by then.
 */
void dropins_verify(Manager *manager);

/* A unit under the service's `fenced_by` that would take no lock, or NULL. */
const char *dropins_find_broken_fence(const Service *service);
