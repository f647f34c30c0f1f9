#pragma once

/* The runtime directory, in memory: real lock files would take half of a history's time. */

#include "base/io.h"

#define RUNTIME_DIR "/simulated/run"

void runtime_erase(void);
/* NULL if there is no such file. */
Buffer *runtime_find(const char *path);
Buffer *runtime_create(const char *path);
bool runtime_remove(const char *path);
void runtime_list(const char *directory, Strings *names);
