#pragma once

/* Units that a boot needs before sermod can run. A generator cannot ask systemd, so this reads unit files. */

/* Why the unit cannot wait for sermod, or NULL if it can. */
const char *unit_why_early(const char *unit);

/* Reads the unit directories beneath another root from now on. */
void unit_files_set_root(const char *root);
