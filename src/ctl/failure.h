#pragma once

/* What a failed call means to the user, and what to try next. */

#include "ctl/client.h"

/* Reports `code`, which a function of client.h returned, and returns the exit status. */
int report_failure(Client *client, int code);

/* The configured service that the operand is probably a slip for, or NULL. */
char *similar_service(Client *client);
/* Says how to put a service under Sermo's care. */
void hint_configure(const Invocation *invocation);
