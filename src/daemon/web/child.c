#include "daemon/web/child.h"

#include <inttypes.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/io.h"
#include "base/spawn.h"
#include "build-info.h"
#include "daemon/event-log.h"
#include "daemon/principal.h"
#include "process/signal.h"

#define RETRY_FIRST (100 * MSEC)
#define RETRY_MAX (10 * SECOND)
/* After so long a run, its end is news, and it is started again without delay. */
#define STEADY_AFTER MINUTE
#define EXIT_PATIENCE (2 * SECOND)

struct WebChild {
	Manager *manager;
	WebServeFn serve;
	void *userdata;
	char *endpoint; /* "ADDRESS:PORT" that it is to listen on, or NULL if there is to be none */
	Principal process;
	uid_t uid;
	bool end_is_explained; /* we have killed it, or it has said why it gives up */
	usec_t started_at;
	Timer *start;
	usec_t retry_delay;
	char *reported; /* the last trouble that had its event */
};

static void report(WebChild *child, const char *trouble) {
	if (streq(child->reported, trouble))
		return;
	replace_string(&child->reported, xstrdup(trouble));
	event_log(child->manager, (Event){ .kind = EVENT_ERROR }, "%s", trouble);
}

static void report_failed_start(WebChild *child, const char *cause) {
	AUTO_FREE char *trouble = xformat("The web server cannot start: %s; sermod keeps trying", cause);

	report(child, trouble);
}

static void retry(WebChild *child) {
	child->retry_delay = MIN(MAX(2 * child->retry_delay, RETRY_FIRST), RETRY_MAX);
	timer_set(child->start, clock_now() + child->retry_delay);
}

/* It starts as root, so that it can take any port, and looks its user and address up itself. */
static int launch(WebChild *child, Error *error) {
	const WebSettings *settings = &child->manager->generation->settings.web;
	const char *program = getenv("SERMO_WEB") ?: SERMO_WEB;
	AUTO(strings_clear) Strings argv = {};
	int pair[2];
	pid_t pid;

	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0, pair) < 0)
		return error_set_errno(error, -errno, "cannot make a socket pair");
	AUTO_CLOSE int ours = pair[0];
	AUTO_CLOSE int theirs = pair[1];

	strings_add(&argv, program);
	strings_add(&argv, settings->address);
	strings_take(&argv, xformat("%" PRIi64, settings->port));
	strings_add(&argv, getenv("SERMO_UI_DIR") ?: SERMO_UI_DIR);
	const SpawnRequest request = { program, argv.items, &(Strings){},
				       .fds = { theirs, -1, STDERR_FILENO } };
	int r = spawn(&request, &pid, error);
	if (r < 0)
		return r;

	principal_follow(&child->process, pid);
	r = child->process.reader ? child->serve(&ours, child->userdata) : -EMFILE;
	if (r >= 0)
		return 0;
	process_kill_group(pid);
	TEMP_FAILURE_RETRY(waitpid(pid, NULL, 0));
	principal_follow(&child->process, 0);
	return error_set_errno(error, r, "cannot connect to %s", program);
}

static void on_start_due(void *userdata) {
	WebChild *child = userdata;
	Error error;

	if (!child->endpoint || child->process.pid != 0 || child->manager->stopping)
		return;
	child->started_at = clock_now();
	child->end_is_explained = false;
	child->uid = (uid_t)-1;
	if (launch(child, &error) < 0) {
		report_failed_start(child, error.message);
		retry(child);
	}
}

static void on_exit_of_child(void *userdata) {
	WebChild *child = userdata;
	int status = 0;

	TEMP_FAILURE_RETRY(waitpid(child->process.pid, &status, 0));
	principal_follow(&child->process, 0);
	if (clock_now() - child->started_at >= STEADY_AFTER) {
		child->retry_delay = 0;
		replace_string(&child->reported, NULL);
	}

	AUTO_FREE char *trouble = xformat("sermo-web ended with %s %d, and is started again",
					  WIFSIGNALED(status) ? "signal" : "status",
					  WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status));
	if (!child->end_is_explained && !child->manager->stopping)
		report(child, trouble);
	retry(child);
}

WebChild *web_child_new(Manager *manager, WebServeFn serve, void *userdata) {
	WebChild *child = NEW(WebChild);

	*child = (WebChild){ manager, serve, userdata, .uid = (uid_t)-1,
			     .start = timer_new(on_start_due, child) };
	principal_init(&child->process, on_exit_of_child, child);
	return child;
}

void web_child_free(WebChild *child) {
	struct pollfd end = { .fd = child->process.pidfd, .events = POLLIN };

	if (child->process.pid != 0 && poll(&end, 1, clock_msec_until(clock_now() + EXIT_PATIENCE)) <= 0)
		process_kill_group(child->process.pid);
	if (child->process.pid != 0)
		waitpid(child->process.pid, NULL, WNOHANG);
	principal_follow(&child->process, 0);
	timer_free(child->start);
	free(child->endpoint);
	free(child->reported);
	free(child);
}

static char *describe_endpoint(const WebSettings *settings) {
	if (settings->port == 0 || settings->empty_key)
		return NULL;
	return xformat(strchr(settings->address, ':') ? "[%s]:%" PRIi64 : "%s:%" PRIi64, settings->address,
		       settings->port);
}

void web_child_configure(WebChild *child) {
	const WebSettings *settings = &child->manager->generation->settings.web;
	AUTO_FREE char *endpoint = describe_endpoint(settings);

	if (settings->port != 0 && settings->empty_key)
		event_log(child->manager, (Event){ .kind = EVENT_ERROR },
			  "The web server does not run, because web.%s is empty", settings->empty_key);
	child->retry_delay = 0;
	timer_set(child->start, 0);
	if (streq(endpoint, child->endpoint))
		return;

	replace_string(&child->endpoint, MOVE(endpoint));
	replace_string(&child->reported, NULL);
	child->end_is_explained = true;
	if (child->process.pid != 0)
		process_kill_group(child->process.pid);
}

void web_child_note_report(WebChild *child, const char *problem) {
	AUTO(process_clear) Process process = {};

	if (child->end_is_explained || child->process.pid == 0)
		return;
	if (*problem) {
		child->end_is_explained = true;
		report_failed_start(child, problem);
	} else if (child->uid == (uid_t)-1 && process_read(child->process.pid, &process) >= 0) {
		child->uid = process.uid;
		log_info("The dashboard is at http://%s/", child->endpoint);
	}
}

void web_child_replace_hung(WebChild *child) {
	if (child->end_is_explained || child->process.pid == 0)
		return;
	child->end_is_explained = true;
	report(child, "sermo-web does not answer, and is started again");
	process_kill_group(child->process.pid);
}

uid_t web_child_uid(const WebChild *child) {
	return child->uid;
}
