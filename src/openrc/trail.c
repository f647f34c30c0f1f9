#include "openrc/trail.h"

#include <unistd.h>

#include "base/error.h"
#include "base/hashmap.h"
#include "base/inotify.h"
#include "base/io.h"
#include "base/log.h"
#include "base/text.h"
#include "openrc/layout.h"
#include "openrc/runner.h"

#define RETRY_DELAY (1 * SECOND)
/* Anyone may open a script, and each time costs a scan of /proc. */
#define SCANS_PER_SECOND_MAX 10
/* Enough for the kernel's whole queue, yet a flood cannot hold the loop. */
#define READS_MAX 256
#define NAME_EVENTS (IN_CREATE | IN_DELETE | IN_MOVE | IN_MOVE_SELF | IN_ONLYDIR)

typedef enum Directory {
	DIRECTORY_TOP,
	DIRECTORY_EXCLUSIVE,
	DIRECTORY_STARTING,
	DIRECTORY_STARTED,
	DIRECTORY_STOPPING,
	DIRECTORY_INACTIVE,
	DIRECTORY_FAILED,
	DIRECTORY_SCRIPTS,
	N_DIRECTORIES,
} Directory;

static const struct {
	const char *path;
	uint32_t events;
} directories[] = {
	[DIRECTORY_TOP] = { STATE_DIR, NAME_EVENTS },
	[DIRECTORY_EXCLUSIVE] = { STATE_DIR "/exclusive", NAME_EVENTS | IN_CLOSE_WRITE },
	[DIRECTORY_STARTING] = { STATE_DIR "/starting", NAME_EVENTS },
	[DIRECTORY_STARTED] = { STATE_DIR "/started", NAME_EVENTS },
	[DIRECTORY_STOPPING] = { STATE_DIR "/stopping", NAME_EVENTS },
	[DIRECTORY_INACTIVE] = { STATE_DIR "/inactive", NAME_EVENTS },
	[DIRECTORY_FAILED] = { STATE_DIR "/failed", NAME_EVENTS },
	[DIRECTORY_SCRIPTS] = { SCRIPT_DIR, NAME_EVENTS | IN_OPEN | IN_CLOSE | IN_ATTRIB },
};

struct Trails {
	const TrailEvents *events;
	int fd;
	int descriptors[N_DIRECTORIES];
	Reader *reader;
	Timer *retry;
	bool has_complained;
	bool has_new_readers;
	usec_t scans_since;
	unsigned n_scans;
	List all;
	Hashmap by_unit;
};

Trail *trails_get(Trails *trails, const char *unit) {
	Trail *trail = hashmap_get(&trails->by_unit, unit);

	if (!trail) {
		trail = NEW(Trail);
		trail->unit = xstrdup(unit);
		list_append(&trails->all, &trail->link);
		hashmap_set(&trails->by_unit, trail->unit, trail);
	}
	return trail;
}

static void lose_track(Trails *trails) {
	LIST_FOR_EACH (Trail, trail, trails->all) {
		trail->n_events++;
		trail->act = ACT_NONE;
		trail->has_lock_file = false;
		trail->locked_at = 0;
		trail->run.daemon = (Daemon){};
		trails->events->out_of_step(trail);
	}
}

static void note_command(Trail *trail) {
	trail->commanded_at = clock_now();
	trail->act = trail->n_own_stops > 0 ? ACT_OWN_STOP : ACT_STOP;
	trail->n_commands++;
}

static void note_lock(Trail *trail, uint32_t mask) {
	if (mask & IN_CREATE) {
		note_command(trail);
		trail->has_lock_file = true;
		trail->locked_at = trail->commanded_at;
	}
	if (mask & IN_DELETE)
		trail->has_lock_file = false;
	if (mask & IN_CLOSE_WRITE)
		trail->locked_at = 0;
}

static void note_mark(Trail *trail, Directory directory, bool created) {
	if (directory == DIRECTORY_STARTING && created) {
		trail->act = ACT_START;
		trail->starting_at = clock_now();
		trail->run = (Run){};
	}
	/* Its lock may have been taken before we were listening, or on a file that was left behind. */
	if (directory == DIRECTORY_STOPPING && created) {
		note_command(trail);
		trail->stopped_supervisor = trail->run.daemon.supervisor;
	}
	if (directory == DIRECTORY_STOPPING) {
		trail->stopping_at = clock_now();
		trail->run = (Run){ .daemon = trail->run.daemon };
	}
	if ((directory == DIRECTORY_STARTED || directory == DIRECTORY_INACTIVE) && created &&
	    trail->act == ACT_START)
		trail->act = ACT_NONE;
}

static void note_script(Trails *trails, Trail *trail, uint32_t mask) {
	if (!(mask & (IN_OPEN | IN_CLOSE_NOWRITE))) {
		trails->events->changed(trail);
	} else if (trail->script.is_lsb && trail->n_own_jobs + trail->n_own_readers == 0) {
		trail->touched_at = clock_now();
		trail->has_new_reader |= (mask & IN_OPEN) != 0;
		trails->has_new_readers = true;
		trails->events->touched(trail);
	}
}

void trails_look_for_runner(Trails *trails, Trail *trail) {
	ProcessHandle runner;

	/* Under openrc-run, the marks say it all. */
	if (!trail->script.is_lsb || trail->n_own_jobs > 0 || trail->locked_at > 0 ||
	    handle_is_live(trail->run.runner))
		return;
	Errand errand = runner_find(trail->unit, &runner);
	if (errand == ERRAND_NONE)
		return;

	trail->n_events++;
	trail->n_commands++;
	trail->n_unmarked_starts += errand == ERRAND_RESTART;
	trail->act = errand == ERRAND_STOP ? ACT_STOP : ACT_START;
	trail->commanded_at = clock_now();
	*(errand == ERRAND_STOP ? &trail->stopping_at : &trail->starting_at) = trail->commanded_at;
	trail->run = (Run){ .runner = runner };
	trails->events->changed(trail);
}

static bool may_scan(Trails *trails) {
	if (clock_now() >= trails->scans_since + SECOND) {
		trails->scans_since = clock_now();
		trails->n_scans = 0;
	}
	return trails->n_scans++ < SCANS_PER_SECOND_MAX;
}

static void note(Trails *trails, Directory directory, const struct inotify_event *event) {
	if (directory == DIRECTORY_TOP) {
		if (streq(event->name, "rc.starting") || streq(event->name, "softlevel"))
			LIST_FOR_EACH (Trail, trail, trails->all)
				trails->events->changed(trail);
		return;
	}

	if (directory == DIRECTORY_SCRIPTS) {
		Trail *trail = hashmap_get(&trails->by_unit, event->name);
		if (trail)
			note_script(trails, trail, event->mask);
		return;
	}

	Trail *trail = trails_get(trails, event->name);
	trail->n_events++;
	if (directory == DIRECTORY_EXCLUSIVE)
		note_lock(trail, event->mask);
	else
		note_mark(trail, directory, event->mask & IN_CREATE);
	trails->events->changed(trail);
}

static void stop_listening(Trails *trails) {
	reader_free(MOVE(trails->reader));
	fd_close(&trails->fd);
}

static void dispatch(const struct inotify_event *event, void *userdata) {
	Trails *trails = userdata;

	if (event->mask & (IN_IGNORED | IN_MOVE_SELF)) {
		stop_listening(trails);
		timer_set(trails->retry, 0);
	}
	if (event->mask & (IN_IGNORED | IN_MOVE_SELF | IN_Q_OVERFLOW))
		lose_track(trails);
	for (Directory directory = 0; event->len > 0 && directory < N_DIRECTORIES; directory++)
		if (event->wd == trails->descriptors[directory])
			note(trails, directory, event);
}

bool trails_catch_up(Trails *trails) {
	for (int i = 0; i < READS_MAX && trails->fd >= 0; i++)
		if (!inotify_read_events(trails->fd, dispatch, trails))
			break;
	if (MOVE(trails->has_new_readers))
		LIST_FOR_EACH (Trail, trail, trails->all)
			if (MOVE(trail->has_new_reader) && may_scan(trails))
				trails_look_for_runner(trails, trail);
	return trails->fd >= 0;
}

static void on_readable(void *userdata) {
	trails_catch_up(userdata);
}

static int start_listening(Trails *trails) {
	trails->fd = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
	if (trails->fd < 0)
		return -errno;

	for (Directory directory = 0; directory < N_DIRECTORIES; directory++) {
		AUTO_FREE char *path = openrc_path("%s", directories[directory].path);

		trails->descriptors[directory] =
			inotify_add_watch(trails->fd, path, directories[directory].events);
		if (trails->descriptors[directory] < 0)
			return -errno;
	}
	return reader_new(trails->fd, on_readable, trails, &trails->reader);
}

static void try_listening(void *userdata) {
	Trails *trails = userdata;

	int r = start_listening(trails);
	if (r >= 0) {
		if (MOVE(trails->has_complained))
			log_info("OpenRC's state can be followed now.");
		lose_track(trails);
		return;
	}
	if (!trails->has_complained)
		log_warning("Cannot watch " STATE_DIR " (%s), so the state of every service is unknown; "
			    "Sermo keeps trying.",
			    errno_text(r));
	trails->has_complained = true;
	stop_listening(trails);
	timer_set(trails->retry, clock_now() + RETRY_DELAY);
}

Trails *trails_new(const TrailEvents *events) {
	Trails *trails = NEW(Trails);

	*trails = (Trails){ .events = events, .retry = timer_new(try_listening, trails) };
	try_listening(trails);
	return trails;
}

void trails_free(Trails *trails) {
	stop_listening(trails);
	timer_free(trails->retry);
	hashmap_clear(&trails->by_unit);
	LIST_FOR_EACH (Trail, trail, trails->all) {
		free(trail->unit);
		free(trail);
	}
	free(trails);
}
