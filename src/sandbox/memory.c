#include "sandbox/memory.h"

#include <errno.h>
#include <sys/resource.h>

#include "base/macro.h"

/* The sanitizer's shadow memory would count. */
#ifdef __SANITIZE_ADDRESS__
#define DATA_MAX RLIM_INFINITY
#else
#define DATA_MAX ((rlim_t)256 * 1024 * 1024)
#endif

int memory_cap(void) {
	struct rlimit limit;

	if (getrlimit(RLIMIT_DATA, &limit) < 0)
		return -errno;
	limit.rlim_cur = limit.rlim_max = MIN(limit.rlim_cur, DATA_MAX);
	return setrlimit(RLIMIT_DATA, &limit) < 0 ? -errno : 0;
}
