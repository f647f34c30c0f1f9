#pragma once

#include <stdbool.h>

/*
 * Removes a file or an empty directory, or with `recursive` a tree, given a normalised absolute path. It
 * follows no symbolic link, not even one that is put there meanwhile (-ELOOP), and leaves no file system
 * (-EXDEV).
 */
int remove_path(const char *path, bool recursive);
