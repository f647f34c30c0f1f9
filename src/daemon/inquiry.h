#pragma once

/* A client's question about a service, answered from a fresh look. Nothing here acts. */

#include "daemon/service.h"

typedef enum InquiryKind {
	INQUIRE_HEALTH, /* its results are also published, if the service is monitored */
	INQUIRE_PREFLIGHT,
	INQUIRE_UNIT,
	INQUIRE_PROCESSES,
	INQUIRE_PROCESSES_IN_PASSING, /* for a meter or a guest; see FactsRequest */
	INQUIRE_STRAYS,               /* its processes, those that a reap may signal marked as killable */
	INQUIRE_SURROUNDINGS,
} InquiryKind;

/* `spec` is the one that was in force when the question was asked. */
typedef void (*InquiryFn)(const ServiceSpec *spec, const Facts *facts, void *userdata);

Pending *inquiry_start(Service *service, InquiryKind kind, InquiryFn done, void *userdata);
