#pragma once

/* A notice as the outbox keeps it: JSON text. A later Sermo must be able to read it. */

#include "notify/notice.h"

char *letter_encode(const Notice *notice);
/* The notice lives in the arena. Returns false for a text that is none. */
bool letter_decode(Arena *arena, const char *text, Notice *ret);
