#pragma once

/* The C library's streams, with automatic release. */

#include <mntent.h>
#include <stdio.h>

#include "base/macro.h"

DEFINE_AUTO(FILE, fclose)
DEFINE_AUTO(FILE, endmntent)
