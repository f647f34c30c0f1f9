#pragma once

#include "backend/backend.h"

/* OpenRC, through its state directory and rc-service. */
extern const BackendType openrc_backend;
