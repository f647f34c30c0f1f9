#pragma once

/* Records what the services use. A worker reads the members of a control group, and never all of /proc. */

#include "daemon/service.h"

typedef struct Meters Meters;

/* A number that could not be read is negative. */
typedef struct Consumption {
	usec_t read_at; /* on clock_now() */
	double cpu;     /* percent of all processors */
	double memory;
	double io_read; /* bytes a second */
	double io_write;
	double fds;
	int64_t n_processes;
	int64_t n_strays;
} Consumption;

extern const JobKind meter_job;

Meters *meters_new(void);
void meters_free(Meters *meters);

/* Does nothing unless a reading is due. */
void meters_read(Meters *meters, Service *service);
/* NULL unless there is a reading of the unit's present run. */
const Consumption *meters_latest(const Meters *meters, const Service *service);
