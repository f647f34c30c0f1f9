#pragma once

/*
 * For good, once privileges are dropped: an allocation that takes the process past 256 MiB fails. Some client
 * libraries allocate as much as a peer announces.
 */
int memory_cap(void);
