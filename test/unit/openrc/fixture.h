#pragma once

/* An OpenRC in the test's directory, with the one service "web", on a simulated /proc. */

#include "../process/simulated.h"
#include "openrc/openrc.h"

#define NATIVE_SCRIPT "#!/sbin/openrc-run\ncommand=/fake/web\n"
#define LSB_SCRIPT "#!/bin/sh\ncase \"$1\" in\n  restart|force-reload)\n\t;;\n  status) ;;\nesac\n"

void boot(void);
void write_script(const char *text);
/* These two set or remove the mark of that name, which was set this long ago. */
void mark(const char *state, usec_t age);
void unmark(const char *state);
void set_option(const char *name, const char *value);
void set_age(const char *name, usec_t age);

/* A process that began this long ago. */
void start_process(pid_t pid, pid_t parent, const char *name, usec_t age);
