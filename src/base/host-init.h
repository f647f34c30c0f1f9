#pragma once

/* "systemd", "openrc" or "none": what this host runs, whichever backend is in use. */
const char *host_init_name(void);
