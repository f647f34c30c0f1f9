#pragma once

/* Everything that happens to Sermo in a history. */

#include "daemon/service.h"
#include "oracle/oracle.h"

/* history.c */
void history_run(uint64_t seed);

/* sermod.c. NULL while no daemon runs. */
extern Manager *sermod;

void sermod_start(const Setup *setup, bool store_opens);
void sermod_reload(const Setup *setup);
void sermod_stop(void);
void sermod_crash(void);
/* NULL unless a daemon supervises it. */
Service *sermod_service(const Unit *unit);

/* moves.c */
void make_a_move(void);

/* locks.c */
void take_a_lock(Unit *unit);
void end_a_lock(Unit *unit);
void hang_up_on_lock_clients(void);
