#include "daemon/dropins.h"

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

void dropins_verify(const Generation *generation, Issues *issues) {
	AUTO(strings_clear) Strings missing = {};

	is_in_place(generation, &missing);
	for (size_t i = 0; i < MIN(missing.count, WARNINGS_MAX); i++)
		issues_add(issues, SEVERITY_WARNING, "global", (Where){},
			   GENERATOR_OUTPUT
			   "/%s is missing or out of date, so a 'systemd' key is not in force; "
			   "'sermoctl daemon reload' runs sermo-generator, unless that is masked",
			   missing.items[i]);
	if (missing.count > WARNINGS_MAX)
		issues_add(issues, SEVERITY_WARNING, "global", (Where){}, "the same goes for %zu more files",
			   missing.count - WARNINGS_MAX);
}
