#pragma once

/* Sermo's records as dictionaries. Their keys are public, and are also sermoctl's JSON fields. */

#include "daemon/bus/writer.h"
#include "daemon/recap.h"

/* Arguments and command output can hold secrets. */
typedef enum Audience {
	FOR_ANYONE,
	FOR_AUTHORISED,
} Audience;

extern const char *const step_state_names[];

/* Each an a{sv}. */
void write_data(Writer *writer, const Data *data);
void write_event(Writer *writer, const Event *event, Audience audience);
void write_lock(Writer *writer, const Lock *lock);

/* Each an aa{sv}. Checks without a result are left out. */
void write_checks(Writer *writer, const ServiceSpec *spec, const Findings *findings, unsigned sections,
		  Audience audience);
void write_readings(Writer *writer, const Check *check, const CheckResult *result);
void write_locks(Writer *writer, const Locks *locks);
void write_processes(Writer *writer, const Roster *roster, Audience audience);

/* Entries of an open a{sv}. */
void put_progress(Writer *writer, const Window *window, const Progress *progress);
void put_recent_events(Writer *writer, const Recap *recap);
/* The bands of which availability is recorded. */
void put_bands(Writer *writer, const Check *check);

#define SECTION_BIT(section) (1U << (section))
