#pragma once

/* One HTTP request, from its headers to its response. */

#include <microhttpd.h>

#include "base/bus-json.h"
#include "base/bus.h"
#include "base/list.h"
#include "base/loop.h"

#define GENERATION_HEADER "X-Sermo-Generation"

typedef enum Role {
	ROLE_NONE,
	ROLE_GUEST,
	ROLE_ADMIN,
} Role;

typedef struct Exchange Exchange;
typedef struct Route Route;
typedef struct Site Site;

/* It must see to it that the exchange gets a response, at once or when sermod has answered. */
typedef void (*ExchangeFn)(Exchange *exchange);

struct Exchange {
	Link link; /* in a queue for sermod, or among the streams */
	Site *site;
	struct MHD_Connection *connection;
	char *path;
	char *method;
	size_t body_size;

	const Route *route; /* NULL if none matches */
	char *name;         /* what stands for the route's first asterisk */
	char *part;         /* and for its second */

	Role role;
	char *ticket;
	int64_t generation; /* 0 until sermod has told it */
	bool has_admin;

	struct Question *question; /* to sermod */
	json_t *document;          /* of a response that is put together from several answers */
	struct Gathering *gathering;
	struct Stream *stream;

	usec_t begun_at; /* 0 until the whole request has come */
	bool is_suspended;
	unsigned status;
	struct MHD_Response *response;
};

/* What all exchanges share. */
struct Site {
	struct MHD_Daemon *http;
	Reader *readiness;
	Timer *turn; /* has libmicrohttpd do what it can */
	List idle_clients;
	size_t n_clients;
	struct Uplink *uplink;
	struct Assets *assets;
	List streams;
	json_t *sla; /* for /metrics; see there */
	usec_t sla_expires_at;
	int64_t sla_generation;
};

/* Both are NULL if it is absent. */
const char *exchange_header(const Exchange *exchange, const char *name);
const char *exchange_query(const Exchange *exchange, const char *name);
int exchange_socket(const Exchange *exchange);
bool exchange_reads(const Exchange *exchange);

/* While it is suspended, libmicrohttpd neither frees it nor notices that its client has gone. */
void exchange_suspend(Exchange *exchange);
void exchange_resume(Exchange *exchange);

/*
 * Each of these gives the exchange its response, which is sent from the loop, so a caller can still add
 * headers. Those that take a pointer without `const` take it over.
 */
void respond(Exchange *exchange, unsigned status, const char *type, struct MHD_Response *response);
void respond_text(Exchange *exchange, unsigned status, const char *type, char *text);
void respond_json(Exchange *exchange, unsigned status, json_t *document);
/* {ok: false, message} */
void respond_error(Exchange *exchange, unsigned status, const char *format, ...) PRINTF_LIKE(3, 4);
/* Replaces a header of that name. */
void set_header(Exchange *exchange, const char *name, const char *format, ...) PRINTF_LIKE(3, 4);
/* With a NULL nonce, no script may run. */
void set_content_policy(Exchange *exchange, const char *nonce);

#define TYPE_TEXT "text/plain; charset=utf-8"
