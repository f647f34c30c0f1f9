#pragma once

/* polkit's password prompt on our terminal, for users who have no graphical one. */

#include "process/proc.h"

/* Returns once it listens. The PID is 0 if there is no need for it, or no such program. */
ProcessHandle agent_start(void);
void agent_stop(ProcessHandle *agent);
