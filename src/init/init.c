#include "init/init.h"

#include "base/host-init.h"
#include "base/text.h"
#include "build-info.h"
#include "openrc/openrc.h"
#include "systemd/systemd.h"

static const char *detect(void) {
	const char *override = getenv("SERMO_INIT");

	if (!is_empty(override))
		return override;
	return host_init_name();
}

static int select_openrc(const BackendType **ret, Error *error) {
#if SERMO_HAS_OPENRC
	*ret = &openrc_backend;
	return 0;
#else
	return error_set(
		error, -EOPNOTSUPP,
		"this Sermo was built without the OpenRC backend; build it with -Dopenrc=true, or set "
		"engine.backend to another");
#endif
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
		return select_openrc(ret, error);
	else
		return error_set(error, -EINVAL,
				 "unknown backend '%s'; expected auto, systemd, openrc or none", name);
	return 0;
}
