#pragma once

/* What in a unit's own files rules a key out. A generator cannot ask systemd, so this reads them. */

/* Why the unit cannot wait for sermod, or NULL if it can. */
const char *unit_why_early(const char *unit);
/* Why its commands cannot see Sermo's files, or NULL if they can. */
const char *unit_why_enclosed(const char *unit);

/* Reads the unit directories beneath another root from now on. */
void unit_files_set_root(const char *root);
