#pragma once

/* Keeps one sermo-web running for as long as the configuration asks for it. */

#include "daemon/manager.h"

typedef struct WebChild WebChild;

/* Takes the daemon's end of the socket pair of a sermo-web that has just been started. */
typedef int (*WebServeFn)(int *fd, void *userdata);

WebChild *web_child_new(Manager *manager, WebServeFn serve, void *userdata);
/* Close its connection first, which asks it to end. */
void web_child_free(WebChild *child);

/* Starts, ends or replaces it to suit the configuration in force. */
void web_child_configure(WebChild *child);
/* What it says once it listens, an empty text, or why it cannot. */
void web_child_note_report(WebChild *child, const char *problem);
void web_child_replace_hung(WebChild *child);
/* The user that it has become; -1 until it listens. */
uid_t web_child_uid(const WebChild *child);
