#pragma once

/*
 * The name of a package manager that is at work now, or NULL. A lock file that nobody holds counts for
 * nothing, and looking takes no lock that could make the package manager fail. It may block.
 */
const char *package_manager_at_work(void);
