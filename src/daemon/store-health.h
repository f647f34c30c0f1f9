#pragma once

/* What the daemon does when its database opens, fails and comes back. */

#include "daemon/manager.h"

/* Before any service is configured. Whatever is wrong with the file is an event, not a failure. */
void manager_open_store(Manager *manager, const Settings *settings);
