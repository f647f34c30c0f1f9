#include "base/inotify.h"

#include <unistd.h>

#define EVENTS_SIZE 4096

bool inotify_read_events(int fd, InotifyFn noted, void *userdata) {
	_Alignas(struct inotify_event) char events[EVENTS_SIZE];
	ssize_t size = read(fd, events, sizeof events);

	for (ssize_t at = 0; at < size;) {
		const struct inotify_event *event = (const struct inotify_event *)(events + at);

		at += (ssize_t)(sizeof *event + event->len);
		noted(event, userdata);
	}
	return size > 0;
}
