#include "daemon/lock-watch.h"

#include "base/inotify.h"
#include "base/io.h"
#include "base/log.h"
#include "daemon/service.h"

struct LockWatch {
	Manager *manager;
	int fd;
	Reader *reader;
};

static int watch_directory(const LockWatch *watch) {
	AUTO_FREE char *directory = locks_directory(watch->manager->site.runtime);
	uint32_t changes = IN_CREATE | IN_CLOSE_WRITE | IN_DELETE | IN_MOVE;

	int r = make_directories(directory, 0755);
	return r >= 0 && inotify_add_watch(watch->fd, directory, changes) < 0 ? -errno : r;
}

static void note_event(const struct inotify_event *event, void *userdata) {
	LockWatch *watch = userdata;
	AUTO_FREE char *name = event->len > 0 ? locks_service_of(event->name) : NULL;
	Service *named = name ? manager_find(watch->manager, name) : NULL;

	if (named)
		timer_set(named->lock_poll, 0);
	/* Events were lost, or someone removed the directory. */
	if (!(event->mask & (IN_Q_OVERFLOW | IN_IGNORED)))
		return;
	watch_directory(watch);
	LIST_FOR_EACH (Service, service, watch->manager->services)
		timer_set(service->lock_poll, 0);
}

static void on_readable(void *userdata) {
	LockWatch *watch = userdata;

	inotify_read_events(watch->fd, note_event, watch);
}

LockWatch *lock_watch_new(Manager *manager) {
	AUTO(lock_watch_free) LockWatch *watch = NEW(LockWatch);

	*watch = (LockWatch){ .manager = manager, .fd = inotify_init1(IN_NONBLOCK | IN_CLOEXEC) };
	int r = watch->fd < 0 ? -errno : watch_directory(watch);
	if (r >= 0)
		r = reader_new(watch->fd, on_readable, watch, &watch->reader);
	if (r < 0) {
		log_warning(
			"Cannot watch the lock files (%s); those of fenced_by hold, but may not be listed.",
			errno_text(r));
		return NULL;
	}
	/* For what happened since the manager read them. */
	LIST_FOR_EACH (Service, service, manager->services)
		timer_set(service->lock_poll, 0);
	return MOVE(watch);
}

void lock_watch_free(LockWatch *watch) {
	if (!watch)
		return;
	reader_free(watch->reader);
	fd_close(&watch->fd);
	free(watch);
}
