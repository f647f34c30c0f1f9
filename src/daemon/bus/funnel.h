#pragma once

/*
 * Stands between an unprivileged client's socket and sd-bus, which would hold up to 128 MiB of a message
 * while it arrives. A client that sends a message of much more than 64 KiB is cut off.
 */

typedef struct Funnel Funnel;

/* Reads the socket, which stays the caller's. Returns the descriptor that sd-bus is to read and close. */
int funnel_new(int socket, Funnel **ret);
void funnel_free(Funnel *funnel);

/* sd-bus has read a whole message. */
void funnel_note_message(Funnel *funnel);
