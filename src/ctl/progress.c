#include "ctl/progress.h"

#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "base/quantity.h"
#include "base/text.h"
#include "terminal/table.h"

#define MARK_WIDTH 9
/* The time of a quicker step is not worth reading. */
#define NOTABLE (100 * MSEC)

static void print_mark(Style style, const char *mark) {
	print(STYLE_PLAIN, "[");
	print(style, "%s", mark);
	print(STYLE_PLAIN, "] ");
}

static void show_running(Progress *progress, const char *title) {
	const Screen *screen = output_screen();

	progress->step_began = clock_now();
	/* A line that the terminal has broken cannot be overwritten. */
	if (!screen->redraws || (screen->columns && MARK_WIDTH + display_width(title) >= screen->columns))
		return;
	print_mark(STYLE_DIM, " .... ");
	print(STYLE_PLAIN, "%s", title);
	progress->line_open = true;
}

/* The message of a failed step is left out, because the result repeats it. */
static void show_ended(Progress *progress, const char *title, bool ok, const char *message) {
	usec_t took = progress->step_began ? clock_now() - MOVE(progress->step_began) : 0;

	print_mark(ok ? STYLE_GOOD : STYLE_BAD, ok ? "  OK  " : "FAILED");
	print(STYLE_PLAIN, "%s", title);
	if (ok && *message)
		print(STYLE_PLAIN, ": %s", message);
	if (took >= NOTABLE)
		print(STYLE_DIM, " (%s)", format_duration(took).text);
	print(STYLE_PLAIN, "\n");
}

static int on_step(sd_bus_message *announcement, void *userdata, sd_bus_error *error) {
	Progress *progress = userdata;
	const char *action;
	const char *title;
	const char *state;
	const char *message;
	const char *caller;

	if (sd_bus_message_read(announcement, "ssssss", &action, NULL, &title, &state, &message, &caller) < 0)
		return 0;
	if (!streq(action, progress->action) || !streq(caller, progress->caller))
		return 0;

	if (MOVE(progress->line_open))
		print_rewind();
	if (streq(state, "running"))
		show_running(progress, title);
	else
		show_ended(progress, title, streq(state, "ok"), message);
	fflush(stdout);
	return 0;
}

/* Ctrl-C looks as if it had cancelled the operation. We still die of it, so that a shell loop ends. */
static void on_interrupt(int number) {
	static const char note[] = "\nsermoctl: no longer waiting; an operation that has begun goes on\n";

	(void)!write(STDERR_FILENO, note, sizeof note - 1);
	signal(number, SIG_DFL);
	raise(number);
}

void progress_begin(Progress *progress, const Client *client, const char *action) {
	const Invocation *invocation = client->invocation;

	*progress = (Progress){ .action = action, .caller = "" };
	if (!output_screen()->terminal || invocation->json || invocation->quiet)
		return;
	if (signal(SIGINT, on_interrupt) == SIG_IGN)
		signal(SIGINT, SIG_IGN);

	/* The operation does not depend on being watched, so a failure here only costs the display. */
	if (!client->private_socket && sd_bus_get_unique_name(client->bus, &progress->caller) < 0)
		return;
	sd_bus_match_signal(client->bus, &progress->slot, client->private_socket ? NULL : client->peer,
			    client->service_path, SERVICE_INTERFACE, "OperationStep", on_step, progress);
}

void progress_end(Progress *progress) {
	if (progress->line_open)
		print(STYLE_PLAIN, "\n");
	sd_bus_slot_unref(progress->slot);
	*progress = (Progress){};
}
