#pragma once

/* The interfaces that a probe must leave through. */

#include "check/type.h"

typedef enum InterfaceMatch {
	INTERFACE_ANY,
	INTERFACE_ALL,
} InterfaceMatch;

typedef struct Egress {
	Strings interfaces; /* names, local addresses or MACs */
	InterfaceMatch match;
} Egress;

DECLARE_FIELD_TYPE(interfaces, Strings);
extern const char *const interface_match_names[];

/* clang-format off */
#define EGRESS_FIELDS(Struct, member) \
	{ FIELD_NAMED("interface", Struct, member.interfaces, interfaces), .group = "interface", \
	  .doc = "Leave only through this interface, given by name, address or MAC; a list is tried in turn." }, \
	{ FIELD_NAMED("interface_match", Struct, member.match, choice), .choices = interface_match_names, \
	  .fallback = "any", .group = "interface", .doc = "Whether one interface must succeed, or all of them." }
/* clang-format on */

typedef void (*EgressAttempt)(const void *config, const char *device, const CheckContext *context,
			      CheckResult *result);

/*
 * Without interfaces, makes one attempt with no device. Otherwise each attempt starts from a copy of
 * `result` and has its share of the time; the one that decides is kept, with the data `interfaces.NAME`.
 */
void egress_try(const Egress *egress, EgressAttempt attempt, const void *config, const CheckContext *context,
		CheckResult *result);
