#pragma once

/* What the bot understands. No command changes anything. */

#include "daemon/manager.h"

typedef void (*AnswerFn)(const char *text, void *userdata);

/* Any line gets an answer, if only the list of commands. */
Pending *command_answer(Manager *manager, const char *line, AnswerFn done, void *userdata);
