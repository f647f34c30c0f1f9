/* The daemon's life, from the first configuration to the last signal. */

#include <signal.h>
#include <sys/stat.h>
#include <systemd/sd-daemon.h>
#include <unistd.h>

#include "base/bus.h"
#include "base/log.h"
#include "base/text.h"
#include "build-info.h"
#include "daemon/access-log.h"
#include "daemon/archive.h"
#include "daemon/bot/bot.h"
#include "daemon/bus/server.h"
#include "daemon/diagnostics.h"
#include "daemon/history.h"
#include "daemon/instance.h"
#include "daemon/keeper.h"
#include "daemon/lock-watch.h"
#include "daemon/notify/herald.h"
#include "daemon/own-strays.h"
#include "daemon/reload.h"
#include "daemon/verbs.h"
#include "init/init.h"
#include "model/last-valid.h"
#include "sandbox/filter.h"

DEFINE_AUTO(Manager, manager_free)
DEFINE_AUTO(BusServer, bus_server_free)

static const int handled_signals[] = { SIGHUP, SIGINT, SIGTERM };

static int on_signal(sd_event_source *source, const struct signalfd_siginfo *info, void *userdata) {
	Manager *manager = userdata;

	if (info->ssi_signo == SIGHUP) {
		reloader_request(manager->reloader, NULL, NULL, NULL);
	} else {
		sd_notify(false, "STOPPING=1");
		manager_stop(manager);
	}
	return 0;
}

/* Before any thread exists, so that every thread inherits the mask. */
static void block_signals(void) {
	sigset_t mask;

	sigemptyset(&mask);
	for (size_t i = 0; i < COUNT(handled_signals); i++)
		sigaddset(&mask, handled_signals[i]);
	sigprocmask(SIG_BLOCK, &mask, NULL);
	signal(SIGPIPE, SIG_IGN);
	/* Were it left ignored by whoever started us, no child would have an exit status. */
	signal(SIGCHLD, SIG_DFL);
}

static int run_loop(sd_event *event, Manager *manager) {
	int r = sd_event_set_watchdog(event, true);

	for (size_t i = 0; r >= 0 && i < COUNT(handled_signals); i++)
		r = sd_event_add_signal(event, NULL, handled_signals[i], on_signal, manager);
	if (r >= 0)
		sd_notify(false, "READY=1");
	while (r >= 0 && !manager_has_stopped(manager))
		r = sd_event_run(event, UINT64_MAX);
	return r;
}

/* A daemon with a configuration and a runtime directory of its own is not the system's. */
static bool serves_the_system(const LoadOptions *options, const Generation *generation) {
	return !options->path || streq(options->path, SERMO_CONFIG_FILE) ||
	       streq(generation->settings.paths.runtime, SERMO_RUNTIME_DIR);
}

/* The configuration to start with. */
typedef struct Start {
	Generation *generation;
	Issues issues;     /* of the files on disk */
	Buffer transcript; /* of their load */
	bool is_last_valid;
} Start;

static void start_clear(Start *start) {
	generation_unref(MOVE(start->generation));
	issues_clear(&start->issues);
	buffer_clear(&start->transcript);
}

DEFINE_AUTO_CLEAR(Start, start_clear)

static void load_first(const LoadOptions *options, Start *start) {
	AUTO(issues_clear) Issues of_last_valid = {};
	LoadOptions recording = *options;

	recording.transcript = &start->transcript;
	start->generation = generation_load(&recording, &start->issues);
	issues_log(&start->issues);
	if (start->generation)
		return;

	start->generation = last_valid_load(options, &of_last_valid);
	start->is_last_valid = true;
	if (of_last_valid.n_errors > 0) {
		log_error("The last valid configuration cannot be run either:");
		issues_log(&of_last_valid);
	}
}

static int supervise(const LoadOptions *options, Start *start) {
	Generation **first = &start->generation;
	AUTO(sd_event_unref) sd_event *event = NULL;
	AUTO(manager_free) Manager *manager = NULL;
	AUTO(lock_watch_free) LockWatch *lock_watch = NULL;
	AUTO(history_free) History *history = NULL;
	AUTO(herald_free) Herald *herald = NULL;
	AUTO(keeper_free) Keeper *keeper = NULL;
	AUTO(access_log_free) AccessLog *access_log = NULL;
	AUTO(diagnostics_free) Diagnostics *diagnostics = NULL;
	AUTO(bus_server_free) BusServer *server = NULL;
	Error error;

	int r = sd_event_default(&event);
	if (r < 0) {
		log_error("Cannot create the event loop: %s", errno_text(r));
		return EXIT_ERROR;
	}

	AUTO_FREE char *targets = generation_describe(*first);
	log_info("Sermo %s starts with backend %s and %s.", SERMO_VERSION, init_name((*first)->backend),
		 targets);
	manager = manager_new(options, *first, archive_new(*first));
	archive_attach(manager->archive, manager);
	generation_unref(MOVE(*first));
	lock_watch = lock_watch_new(manager);
	history = history_new(manager);
	recaps_load(manager);
	herald = herald_new(manager);
	access_log = access_log_new(manager);
	diagnostics = diagnostics_new(manager);
	keeper = keeper_new(manager);
	if (start->is_last_valid)
		keeper_note_fallback(keeper, &start->issues);
	else
		keeper_keep(keeper, &start->transcript);
	start_clear(start);
	return_free_memory();
	/* No worker exists before the loop runs. */
	if (manager->site.backend && manager->generation->settings.engine.reap_own_strays)
		reap_own_strays(manager, manager->site.backend->type);

	r = bus_server_new(manager, serves_the_system(options, manager->generation), &server, &error);
	if (r < 0) {
		log_error("%s", error.message);
		return EXIT_ERROR;
	}
	AUTO(bot_free) Bot *bot = bot_new(manager);
	r = run_loop(event, manager);
	if (r < 0) {
		log_error("The event loop failed: %s", errno_text(r));
		/* Operations may be under way. The next daemon finds their intents, as after a crash. */
		_exit(EXIT_ERROR);
	}
	return EXIT_OK;
}

int verb_run(const Arguments *arguments) {
	AUTO(instance_release) Instance instance = {};
	AUTO(start_clear) Start start = {};
	Error error;

	log_open("sermod", arguments->verbose);
	block_signals();
	umask(0022);
	if (geteuid() != 0)
		log_warning("Not running as root: operations on units and some checks will be denied.");
	if (!filter_is_available())
		log_warning(
			"The kernel has no seccomp filters: network workers and sermo-web run without one.");

	load_first(&arguments->load, &start);
	if (!start.generation) {
		log_error("The configuration is invalid, so sermod cannot start. See 'sermoctl config "
			  "validate'.");
		sd_notify(false, "STATUS=Invalid configuration; see 'sermoctl config validate'");
		if (!arguments->load.path)
			bus_refuse_waiting_callers();
		return EXIT_CONFIG;
	}

	int r = instance_claim(start.generation->settings.paths.runtime, &instance, &error);
	if (r < 0) {
		log_error("%s", error.message);
		return r == -EBUSY ? EXIT_NO : EXIT_ERROR;
	}
	return supervise(&arguments->load, &start);
}
