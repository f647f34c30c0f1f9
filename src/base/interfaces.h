#pragma once

/* The C library's list of network interfaces, with automatic release. */

#include <ifaddrs.h>

#include "base/macro.h"

DEFINE_AUTO(struct ifaddrs, freeifaddrs)
