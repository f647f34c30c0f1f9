#pragma once

/*
 * Finds out why a unit was stopped by someone else. An administrator's stop pauses monitoring. A shutdown,
 * a package manager or a unit that it depends on leaves it simply down, until that cause has ended.
 */

#include "daemon/service.h"

extern const JobKind history_job;

/* For a state that carries news. No cycle runs until the answer is in. */
void inquest_open(Service *service, UnitNews news);

/* Keeps `awaited_unit` in the record only while both that unit and the service's own are down. */
void inquest_follow_cause(Service *service);
