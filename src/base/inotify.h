#pragma once

#include <stdbool.h>
#include <sys/inotify.h>

typedef void (*InotifyFn)(const struct inotify_event *event, void *userdata);

/* Reads once, and calls back for each event. Returns whether there was any. The callback may close `fd`. */
bool inotify_read_events(int fd, InotifyFn noted, void *userdata);
