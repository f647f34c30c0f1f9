#pragma once

/* Sums a service up, and tells the bus what has changed about it. */

#include "daemon/service.h"

/* `changes` are those that the caller knows of; the rest are found by comparison. */
void service_publish(Service *service, unsigned changes);
void service_publish_locks(Service *service, const Locks *locks);

/* What the unit and the checks come to. The caller adds what it knows of pauses and processes. */
StateFacts summarise(const Site *site, const ServiceSpec *spec, const UnitState *unit,
		     const Findings *findings);

/* What its state is decided from. */
StateFacts service_state_facts(const Service *service);
size_t service_count_failing_checks(const Service *service);

/* Why it is in its state, the weightiest reason first. Empty if all is well. */
Strings service_reasons(const Service *service);
