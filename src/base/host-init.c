#include "base/host-init.h"

#include <unistd.h>

const char *host_init_name(void) {
	if (access("/run/systemd/system", F_OK) == 0)
		return "systemd";
	return access("/run/openrc", F_OK) == 0 || access("/sbin/openrc", F_OK) == 0 ? "openrc" : "none";
}
