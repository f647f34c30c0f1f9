#include "helper/helper.h"
#include "systemd/systemd.h"

UnitState look_at_unit(const char *unit) {
	UnitState state = {};

	/* Twice, since a re-execution of systemd drops the connection. */
	for (int attempt = 0; attempt < 2 && !state.answered; attempt++) {
		Inspector *inspector = NULL;
		if (systemd_backend.inspector_open(&inspector, NULL) >= 0)
			systemd_backend.inspect(inspector, unit, &state, NULL);
		systemd_backend.inspector_close(inspector);
	}
	return state;
}
