#pragma once

/* What `status` shows, made from the properties of services. */

#include "ctl/client.h"

/* `service` may be NULL, which leaves the texts empty. */
json_t *status_document(const json_t *service, const char *backend);
void print_status_line(const json_t *document);
/* What follows that line on a terminal. */
void print_service_details(Client *client);

/* If sermod runs its last valid configuration: warns, and says so in the document, which may be NULL. */
void tell_of_last_valid(const json_t *manager, json_t *document);
/* Returns the exit status. */
int show_all_services(const Invocation *invocation);
