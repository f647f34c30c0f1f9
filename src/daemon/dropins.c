#include "daemon/dropins.h"

#include "base/log.h"
#include "base/text.h"
#include "build-info.h"
#include "dropin/render.h"
#include "systemd/api.h"
#include "systemd/systemd.h"

#define GENERATOR_OUTPUT "/run/systemd/generator"
#define WARNINGS_MAX 10

static bool is_in_place(const Generation *generation, Strings *ret_missing) {
	if (generation->backend != &systemd_backend)
		return true;

	AUTO(output_clear)
	Output output = render_units(&generation->wirings, generation->settings.paths.runtime,
				     generation->is_configured);
	return output_is_in_place(&output, GENERATOR_OUTPUT, ret_missing);
}

void dropins_renew(const LoadOptions *options, const Generation *generation, Issues *issues) {
	/* The generator reads no other file, so running it would not help. */
	bool is_the_systems = !options->path || streq(options->path, SERMO_CONFIG_FILE);
	Error error;

	if (is_the_systems && !is_in_place(generation, NULL) && systemd_reload(&error) < 0)
		issues_add(issues, SEVERITY_WARNING, "global", (Where){}, "%s", error.message);
}

void dropins_verify(Manager *manager) {
	AUTO(strings_clear) Strings known = MOVE(manager->missing_dropins);
	size_t n_new = 0;

	if (manager->generation->wirings.count > 0)
		is_in_place(manager->generation, &manager->missing_dropins);
	FOR_EACH (name, manager->missing_dropins)
		if (!strings_contains(&known, *name) && n_new++ < WARNINGS_MAX)
			log_warning(GENERATOR_OUTPUT
				    "/%s is missing or out of date, so a 'systemd' key is not in force; "
				    "'sermoctl daemon reload' runs sermo-generator, unless that is masked",
				    *name);
	if (n_new > WARNINGS_MAX)
		log_warning("The same goes for %zu more files.", n_new - WARNINGS_MAX);
}

const char *dropins_find_broken_fence(const Service *service) {
	const Manager *manager = service->manager;
	const Wiring *wiring = wirings_find(&manager->generation->wirings, service->record.name);

	if (!wiring)
		return NULL;
	FOR_EACH (unit, wiring->fenced_by) {
		AUTO_FREE char *dropin = render_dropin_name(*unit);
		AUTO_FREE char *companion = systemd_fence_name(*unit);
		if (strings_contains(&manager->missing_dropins, dropin) ||
		    strings_contains(&manager->missing_dropins, companion))
			return *unit;
	}
	return NULL;
}
