/* Units' names have been validated. A service's name can be any text, and is escaped wherever it stands. */

#include "dropin/render.h"

#include <ctype.h>
#include <inttypes.h>

#include "base/text.h"
#include "build-info.h"
#include "systemd/api.h"

#define HEADING "# Written by sermo-generator from the 'systemd' keys of Sermo's service files.\n"
#define INSTANCE_LENGTH_MAX 200

/*
 * `systemctl stop 'sermo*'` must not take the units that require these along, and one that runs at every
 * start of another must not have a start limit of its own.
 */
#define COMPANION_SETTINGS                                                                                   \
	"Documentation=man:sermo-generator(8)\n"                                                             \
	"RefuseManualStop=yes\n"                                                                             \
	"StartLimitIntervalSec=0\n"

/* The helper ends its own wait, and says why. systemd's timeout is for a helper that hangs. */
#define TIMEOUT_MARGIN (30 * SECOND)

typedef struct Render {
	Output output;
	const char *runtime;
	Hashmap most_patient; /* by the name of an awaited service, the wiring that waits longest for it */
} Render;

/* As systemd-escape does it. */
static char *escape_instance(const char *text) {
	Buffer escaped = {};

	for (const char *byte = text; *byte; byte++) {
		bool is_plain =
			isalnum((unsigned char)*byte) || strchr(":_", *byte) || (*byte == '.' && byte > text);
		buffer_printf(&escaped, is_plain ? "%c" : "\\x%02x", (unsigned char)*byte);
	}
	return buffer_take(&escaped);
}

bool render_can_await(const char *service) {
	AUTO_FREE char *instance = escape_instance(service);
	return strlen(instance) <= INSTANCE_LENGTH_MAX;
}

/* One word of a command line. systemd expands % and $ after it has taken the escapes out. */
static void put_argument(Buffer *text, const char *word) {
	buffer_puts(text, " \"");
	for (const char *byte = word; *byte; byte++) {
		if (*byte == '%' || *byte == '$')
			buffer_printf(text, "%c%c", *byte, *byte);
		else if (isprint((unsigned char)*byte) && !strchr("\"\\", *byte))
			buffer_append(text, byte, 1);
		else
			buffer_printf(text, "\\x%02x", (unsigned char)*byte);
	}
	buffer_puts(text, "\"");
}

/* Leaves the line open for more arguments. */
static void put_command(const Render *render, Buffer *text, const char *setting, const char *verb,
			const char *service) {
	buffer_printf(text, "%s" SERMO_HELPER " %s", setting, verb);
	put_argument(text, render->runtime);
	put_argument(text, service);
}

static Buffer *file_text(Render *render, const char *name) {
	Buffer *text = &output_file(&render->output, name)->text;

	if (text->size == 0)
		buffer_puts(text, HEADING);
	return text;
}

char *render_dropin_name(const char *unit) {
	return xformat("%s.d/50-sermo.conf", unit);
}

/* Several services may have something to say about one unit, so each appends a whole section. */
static Buffer *dropin_section(Render *render, const char *unit, const char *section) {
	AUTO_FREE char *name = render_dropin_name(unit);
	Buffer *text = file_text(render, name);

	buffer_printf(text, "\n[%s]\n", section);
	return text;
}

static void require(Render *render, const char *unit, const char *companion) {
	buffer_printf(dropin_section(render, unit, "Unit"), "Requires=%s\nAfter=%s\n", companion, companion);
}

/* A unit has one timeout, so whoever waits less long than another for the same service needs its own. */
static char *healthy_name(const Render *render, const Wiring *waiter, const Awaited *awaited) {
	const Wiring *most_patient = hashmap_get(&render->most_patient, awaited->service);
	AUTO_FREE char *instance = escape_instance(awaited->service);

	if (waiter->wait_timeout == most_patient->wait_timeout)
		return xformat(HEALTHY_PREFIX "@%s.service", instance);
	return xformat(HEALTHY_PREFIX "-%" PRIi64 "ms@%s.service", waiter->wait_timeout / MSEC, instance);
}

/*
 * It is ordered after neither of the units that it wants: its timeout then covers their starts too, and it
 * can close no ordering cycle.
 */
static void render_wait(Render *render, const Wiring *waiter, const Awaited *awaited) {
	AUTO_FREE char *name = healthy_name(render, waiter, awaited);
	bool is_new = !hashmap_get(&render->output.by_name, name);

	require(render, waiter->unit, name);
	if (!is_new)
		return;

	Buffer *text = file_text(render, name);
	buffer_printf(text,
		      "\n[Unit]\n"
		      "Description=Wait until %%I is healthy\n" COMPANION_SETTINGS "Wants=sermod.service %s\n"
		      "\n[Service]\n"
		      "Type=oneshot\n"
		      "Slice=system.slice\n"
		      "TimeoutStartSec=%" PRIi64 "ms\n",
		      awaited->unit, (waiter->wait_timeout + TIMEOUT_MARGIN) / MSEC);
	put_command(render, text, "ExecStart=", "await", awaited->service);
	put_argument(text, awaited->unit);
	buffer_printf(text, " %" PRIi64 "ms %%n\n", waiter->wait_timeout / MSEC);
}

/*
 * PartOf= renews the lock when the unit is restarted. With no default dependencies, and no slice of its own,
 * it suits a unit that runs early or at shutdown. ExecStopPost= also runs after a start that took only some
 * of the locks. ExecReload= is for daemon/fences.c.
 */
static void render_fence(Render *render, const Wiring *wiring, const char *unit) {
	AUTO_FREE char *name = systemd_fence_name(unit);
	bool is_new = !hashmap_get(&render->output.by_name, name);
	Buffer *text = file_text(render, name);

	if (is_new) {
		require(render, unit, name);
		buffer_printf(text,
			      "\n[Unit]\n"
			      "Description=Sermo's locks for %s\n" COMPANION_SETTINGS
			      "DefaultDependencies=no\n"
			      "StopWhenUnneeded=yes\n"
			      "PartOf=%s\n"
			      "\n[Service]\n"
			      "Type=oneshot\n"
			      "Slice=system.slice\n"
			      "RemainAfterExit=yes\n"
			      "ExecReload=/bin/true\n",
			      unit, unit);
	}
	put_command(render, text, "ExecStart=", "fence", wiring->service);
	put_argument(text, unit);
	put_command(render, text, "\nExecStopPost=-", "unfence", wiring->service);
	put_argument(text, unit);
	buffer_puts(text, "\n");
}

static void render_wiring(Render *render, const Wiring *wiring) {
	FOR_EACH (awaited, wiring->wait_for)
		render_wait(render, wiring, awaited);
	FOR_EACH (unit, wiring->fenced_by)
		render_fence(render, wiring, *unit);
	if (!wiring->gate && !wiring->no_sigkill)
		return;

	Buffer *text = dropin_section(render, wiring->unit, "Service");
	if (wiring->gate) {
		put_command(render, text, "ExecCondition=+", "gate", wiring->service);
		buffer_puts(text, "\n");
	}
	if (wiring->no_sigkill)
		buffer_puts(text, "SendSIGKILL=no\n");
}

static void find_most_patient(Render *render, const Wirings *wirings) {
	FOR_EACH (wiring, *wirings) {
		FOR_EACH (awaited, wiring->wait_for) {
			const Wiring *other = hashmap_get(&render->most_patient, awaited->service);
			if (!other || other->wait_timeout < wiring->wait_timeout)
				hashmap_set(&render->most_patient, awaited->service, wiring);
		}
	}
}

Output render_units(const Wirings *wirings, const char *runtime, bool is_configured) {
	Render render = { .runtime = runtime };

	if (is_configured) {
		OutputFile *link = output_file(&render.output, "multi-user.target.wants/sermod.service");
		link->is_link = true;
		buffer_puts(&link->text, SERMO_UNIT_DIR "/sermod.service");
	}
	find_most_patient(&render, wirings);
	FOR_EACH (wiring, *wirings)
		render_wiring(&render, wiring);
	hashmap_clear(&render.most_patient);
	output_finish(&render.output);
	return render.output;
}
