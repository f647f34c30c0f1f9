#include "init/init.h"

#include <unistd.h>

#include "base/text.h"
#include "systemd/systemd.h"

static const char *detect(void) {
	const char *override = getenv("SERMO_INIT");

	if (!is_empty(override))
		return override;
	return access("/run/systemd/system", F_OK) == 0 ? "systemd" : "none";
}

int init_select(const char *flag, InitChoice configured, const BackendType **ret, Error *error) {
	const char *name = flag ?: getenv("SERMO_BACKEND");

	if (is_empty(name))
		name = init_choice_names[configured];
	if (streq(name, "auto"))
		name = detect();

	if (streq(name, "systemd"))
		*ret = &systemd_backend;
	else if (streq(name, "none"))
		*ret = NULL;
	else if (streq(name, "openrc"))
		return error_set(error, -EOPNOTSUPP,
				 "the OpenRC backend is not supported by this version of Sermo");
	else
		return error_set(error, -EINVAL, "unknown backend '%s'; expected auto, systemd or none",
				 name);
	return 0;
}
