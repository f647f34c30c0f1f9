#include "base/loop.h"

#include "base/bus.h"
#include "base/error.h"
#include "base/log.h"

/* sd-event's default would be 250 ms. */
#define TIMER_ACCURACY (1 * MSEC)

struct Timer {
	sd_event_source *source;
	LoopFn fired;
	void *userdata;
};

struct Reader {
	sd_event_source *source;
	LoopFn readable;
	void *userdata;
};

/* A lost timer would leave a service unwatched in silence; a dead daemon is restarted. */
static void require(int r) {
	if (r >= 0)
		return;
	log_error("The event loop failed: %s", errno_text(r));
	abort();
}

static int on_time(sd_event_source *source, uint64_t when, void *userdata) {
	Timer *timer = userdata;

	timer->fired(timer->userdata);
	return 0;
}

Timer *timer_new(LoopFn fired, void *userdata) {
	AUTO(sd_event_unref) sd_event *event = NULL;
	Timer *timer = NEW(Timer);

	*timer = (Timer){ .fired = fired, .userdata = userdata };
	require(sd_event_default(&event));
	require(sd_event_add_time(event, &timer->source, CLOCK_BOOTTIME, UINT64_MAX, TIMER_ACCURACY, on_time,
				  timer));
	timer_stop(timer);
	return timer;
}

void timer_free(Timer *timer) {
	if (!timer)
		return;
	sd_event_source_disable_unref(timer->source);
	free(timer);
}

void timer_set(Timer *timer, usec_t when) {
	require(sd_event_source_set_time(timer->source, (uint64_t)MAX(when, 0)));
	require(sd_event_source_set_enabled(timer->source, SD_EVENT_ONESHOT));
}

void timer_stop(Timer *timer) {
	require(sd_event_source_set_enabled(timer->source, SD_EVENT_OFF));
}

void timer_set_priority(Timer *timer, int priority) {
	require(sd_event_source_set_priority(timer->source, priority));
}

static int on_readable(sd_event_source *source, int fd, uint32_t events, void *userdata) {
	Reader *reader = userdata;

	reader->readable(reader->userdata);
	return 0;
}

int reader_new(int fd, LoopFn readable, void *userdata, Reader **ret) {
	AUTO(sd_event_unref) sd_event *event = NULL;
	AUTO_FREE Reader *reader = NEW(Reader);

	*reader = (Reader){ .readable = readable, .userdata = userdata };
	require(sd_event_default(&event));
	int r = sd_event_add_io(event, &reader->source, fd, EPOLLIN, on_readable, reader);
	if (r < 0)
		return r;
	*ret = MOVE(reader);
	return 0;
}

void reader_free(Reader *reader) {
	if (!reader)
		return;
	sd_event_source_disable_unref(reader->source);
	free(reader);
}

void reader_set_priority(Reader *reader, int priority) {
	require(sd_event_source_set_priority(reader->source, priority));
}
