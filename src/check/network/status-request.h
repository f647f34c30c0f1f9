#pragma once

/*
 * The commonest probe, a bare GET or HEAD to an IPv4 address whose answer's body nobody reads, on a plain
 * connection. It sends what libcurl would, for two thirds of the processor time. Whatever needs more than
 * a status line and headers to be understood is left to transfer.h.
 */

#include "check/network/fetch.h"

bool status_request_suffices(const Request *request);
/* A failure has concluded the result. */
int status_request_run(const Request *request, const CheckContext *context, Response *ret,
		       CheckResult *result);
