#pragma once

/* The connection to sermod. Each exchange has at most one question open, which waits its turn in a lane. */

#include "base/bus-names.h"
#include "base/error.h"
#include "web/exchange.h"

/* Each has a few calls in flight at most, so a flood waits here, and slow calls hold up no quick ones. */
typedef enum Lane {
	LANE_READ,
	LANE_ADMIT,
	LANE_INVENTORY,
	LANE_SEARCH,    /* reads that wait for a worker */
	LANE_SWITCH,    /* changes that are made at once, the panic switch among them */
	LANE_OPERATION, /* those that can take minutes */
} Lane;

typedef enum Object {
	OF_MANAGER,
	OF_SERVICE, /* the one that the exchange names */
	OF_WATCH,
	OF_WEB,
} Object;

/* `values` is the array of the reply's arguments, and is only lent. */
typedef void (*AnswerFn)(Exchange *exchange, json_t *values);
typedef void (*FailureFn)(Exchange *exchange, const sd_bus_error *error);

typedef struct Uplink Uplink;

/* Takes the socket. The loop ends when sermod hangs up. */
int uplink_open(Site *site, int fd, LoopFn changed);
/* Waits until sermod has heard that we listen, if `problem` is empty, or why we cannot. */
void uplink_report(Uplink *uplink, const char *problem);

/* A call in the name of the exchange's visitor, for the caller to append the arguments to. */
sd_bus_message *uplink_message(Exchange *exchange, Object object, const char *member);
/* Takes the message. Unless `failed` is given, an error becomes the exchange's response. */
void uplink_ask(Exchange *exchange, Lane lane, sd_bus_message *message, AnswerFn answered, FailureFn failed);
void uplink_forget(Exchange *exchange);

void respond_with_bus_error(Exchange *exchange, const sd_bus_error *error);
