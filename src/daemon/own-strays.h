#pragma once

#include "daemon/manager.h"

/*
 * Sends one SIGTERM to whatever an earlier daemon left in our own unit. It blocks, and must come before
 * the first worker.
 */
void reap_own_strays(Manager *manager, const BackendType *backend);
