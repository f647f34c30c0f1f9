#pragma once

/* The events that wait in memory while the file cannot be written. */

#include "store/request.h"

typedef struct Backlog {
	List requests; /* by ID */
	size_t n_dropped;
} Backlog;

/* Takes the request. If that makes too many, it returns the oldest, to be freed. */
Request *backlog_add(Backlog *backlog, Request *request);
/* Adds those that match to what a listing found in the file. */
void backlog_complete(const Backlog *backlog, Request *listing);
