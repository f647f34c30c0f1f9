#include "base/clock.h"

#include <limits.h>
#include <systemd/sd-id128.h>
#include <time.h>

static usec_t read_clock(clockid_t clock) {
	struct timespec now = {};

	clock_gettime(clock, &now);
	return now.tv_sec * SECOND + now.tv_nsec / 1000;
}

usec_t clock_now(void) {
	return read_clock(CLOCK_BOOTTIME);
}

usec_t clock_wall(void) {
	return read_clock(CLOCK_REALTIME);
}

usec_t clock_to_wall(usec_t moment) {
	return clock_wall() + (moment - clock_now());
}

usec_t clock_suspended(void) {
	return read_clock(CLOCK_BOOTTIME) - read_clock(CLOCK_MONOTONIC);
}

usec_t clock_thread_time(void) {
	return read_clock(CLOCK_THREAD_CPUTIME_ID);
}

usec_t clock_awake(void) {
	return read_clock(CLOCK_MONOTONIC);
}

int clock_msec_until(usec_t deadline) {
	usec_t left = deadline - clock_now();
	return left <= 0 ? 0 : (int)MIN((left + MSEC - 1) / MSEC, INT_MAX);
}

void clock_sleep_until(usec_t moment) {
	const struct timespec until = { .tv_sec = moment / SECOND, .tv_nsec = moment % SECOND * 1000 };

	clock_nanosleep(CLOCK_BOOTTIME, TIMER_ABSTIME, &until, NULL);
}

const char *clock_boot_id(void) {
	static _Thread_local char text[SD_ID128_STRING_MAX];
	sd_id128_t id;

	if (!text[0] && sd_id128_get_boot(&id) >= 0)
		sd_id128_to_string(id, text);
	return text;
}
