#pragma once

/* Keeps the simulation away from the host. */

/*
 * Makes a private directory, and has the kernel refuse this process any signal to another, any program
 * and any socket, whatever the fakes may have missed. Exits if it cannot.
 */
void sandbox_enter(void);
void sandbox_leave(void);

/* For the configuration files. */
const char *sandbox_directory(void);
