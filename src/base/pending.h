#pragma once

#include "base/macro.h"

/*
 * An answer that has not come yet. Whatever starts something slow returns one, under one contract:
 * the callback runs exactly once, from the loop and never from the starting call, unless the owner
 * cancels first. After either the handle is gone. Cancelling silences the callback; it does not undo
 * what was already set in motion.
 */
typedef struct Pending {
	void (*cancel)(struct Pending *pending);
} Pending;

/* Cancels *slot unless it is NULL, and sets it to NULL. */
static inline void pending_cancel(Pending **slot) {
	Pending *pending = MOVE(*slot);

	if (pending)
		pending->cancel(pending);
}
