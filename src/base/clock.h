#pragma once

#include "base/macro.h"

/* Signed, because a moment that was stored before a reboot lies before zero. */
typedef int64_t usec_t;

#define MSEC ((usec_t)1000)
#define SECOND (1000 * MSEC)
#define MINUTE (60 * SECOND)
#define HOUR (60 * MINUTE)
#define DAY (24 * HOUR)

/* Time since boot, suspend included. Every deadline, window and cooldown runs on this clock. */
usec_t clock_now(void);
/* Time since the epoch. It can be stepped, so it is for display only. */
usec_t clock_wall(void);
/* The wall-clock reading that belongs to a moment of clock_now(). */
usec_t clock_to_wall(usec_t moment);
/* How long the host has been suspended since it booted. */
usec_t clock_suspended(void);
/* Time since boot, without that. */
usec_t clock_awake(void);
/* This thread's processor time, which does not grow because the host is busy. */
usec_t clock_thread_time(void);

/* What poll() should wait to reach `deadline`: rounded up, and 0 once it has passed. */
int clock_msec_until(usec_t deadline);
/* For a program without a loop. A signal ends it early. */
void clock_sleep_until(usec_t moment);

/* Differs for every boot. Empty if it cannot be read. */
const char *clock_boot_id(void);
