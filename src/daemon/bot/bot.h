#pragma once

/*
 * The Telegram bot. It does one thing at a time: it waits for commands, answers each in turn, and waits
 * again. Its worker is in a pool of its own, so a poll takes nothing from the checks and can be ended.
 */

#include "daemon/manager.h"

typedef struct Bot Bot;

/* It is idle for as long as the configuration has no bot. */
Bot *bot_new(Manager *manager);
/* Waits for nothing. */
void bot_free(Bot *bot);
DEFINE_AUTO(Bot, bot_free)

/* Follows the manager's new generation. Does nothing for NULL. */
void bot_configure(Bot *bot);
