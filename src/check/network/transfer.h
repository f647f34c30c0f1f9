#pragma once

/* One HTTP request and its answer, through libcurl. */

#include "check/network/fetch.h"

/* A failure has concluded the result. A redirect to follow comes without its body. */
int transfer_run(const Request *request, const CheckContext *context, Response *ret, CheckResult *result);
bool transfer_is_redirected(const Request *request, const Response *response);

/* Returns -EBADMSG. */
int transfer_conclude_invalid(const Peer *peer, CheckResult *result);
void transfer_conclude_proxy_login(const Url *proxy, CheckResult *result);
bool transfer_has_http3(void);
