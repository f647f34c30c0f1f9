#include <inttypes.h>

#include "base/stream.h"
#include "base/text.h"
#include "check/host/processes.h"
#include "check/kernel.h"
#include "check/threshold.h"

#define STATUS_SIZE_MAX 4096
#define HOLDERS_SHOWN 3

typedef enum Dimension {
	INSTANCES,
	WATCHES,
	N_DIMENSIONS,
} Dimension;

static const char *const dimension_names[] = { "instances", "watches" };

typedef struct InotifyConfig {
	Threshold used_pct;
	Threshold instances;
	Threshold instances_used_pct;
	Threshold instances_free;
	Threshold watches;
	Threshold watches_used_pct;
	Threshold watches_free;
} InotifyConfig;

static const Field fields[] = {
	{ FIELD(InotifyConfig, used_pct, percent_threshold), .doc = "The higher of the two shares." },
	{ FIELD(InotifyConfig, instances, threshold), .doc = "The most instances that one user has." },
	{ FIELD(InotifyConfig, instances_used_pct, percent_threshold),
	  .doc = "That, as a share of fs.inotify.max_user_instances." },
	{ FIELD(InotifyConfig, instances_free, threshold), .doc = "How many more that user can have." },
	{ FIELD(InotifyConfig, watches, threshold), .doc = "The most watches that one user has." },
	{ FIELD(InotifyConfig, watches_used_pct, percent_threshold),
	  .doc = "That, as a share of fs.inotify.max_user_watches." },
	{ FIELD(InotifyConfig, watches_free, threshold), .doc = "How many more that user can have." },
	{},
};

static void validate(Parser *parser, const Node *node, void *settings) {
	thresholds_require(parser, node, fields);
}

/* What one process, or one user, holds. */
typedef struct Holding {
	const Process *process;
	uid_t uid;
	int64_t used[N_DIMENSIONS];
} Holding;

typedef struct Holdings {
	Holding *items;
	size_t count;
} Holdings;

typedef struct Census {
	Holdings processes;
	Holdings users;
	int64_t n_unreadable;
} Census;

static void census_clear(Census *census) {
	free(census->processes.items);
	free(census->users.items);
}
DEFINE_AUTO_CLEAR(Census, census_clear)

/* There is a line for each watch, and there may be a million, so none is kept. */
static int count_watches(pid_t pid, const char *fd, Holding *holding) {
	AUTO_FREE char *name = xformat("fdinfo/%s", fd);
	AUTO_FREE char *path = proc_path(pid, name);
	AUTO(fclose) FILE *file = fopen(path, "re");
	char line[512];

	if (!file)
		return errno == ENOENT ? -ESRCH : -errno;
	holding->used[INSTANCES]++;
	while (fgets(line, sizeof line, file))
		holding->used[WATCHES] += after_prefix(line, "inotify wd:") != NULL;
	return ferror(file) && errno != ENOENT ? -errno : 0;
}

static int read_effective_uid(pid_t pid, uid_t *ret) {
	AUTO_FREE char *status = NULL;
	uint64_t uid;

	int r = proc_read_text(pid, "status", STATUS_SIZE_MAX, &status);
	if (r < 0)
		return r;

	/* It follows the real one. */
	const char *real = strstr(status, "\nUid:\t");
	if (!real || proc_find_number(strchrnul(real + strlen("\nUid:\t"), '\t'), "", &uid) < 0)
		return -EBADMSG;
	*ret = (uid_t)uid;
	return 0;
}

static int read_holding(pid_t pid, Holding *holding) {
	AUTO(strings_clear) Strings fds = {};

	int r = proc_list(pid, "fd", &fds);
	if (r < 0)
		return r;
	FOR_EACH (fd, fds) {
		AUTO_FREE char *name = xformat("fd/%s", *fd);
		AUTO_FREE char *target = NULL;

		r = proc_read_link(pid, name, &target);
		if (streq(target, "anon_inode:inotify"))
			r = count_watches(pid, *fd, holding);
		if (r < 0 && r != -ESRCH && r != -ENAMETOOLONG)
			return r;
	}
	return holding->used[INSTANCES] > 0 ? read_effective_uid(pid, &holding->uid) : 0;
}

static Holding *user_of(Census *census, uid_t uid) {
	FOR_EACH (user, census->users)
		if (user->uid == uid)
			return user;

	Holding *user = PUSH(census->users);
	user->uid = uid;
	return user;
}

static void census_add(Census *census, const Process *process) {
	Holding holding = { process };

	if (process->stat.dead || process->stat.kernel_thread)
		return;
	int r = read_holding(process->stat.handle.pid, &holding);
	census->n_unreadable += r < 0 && r != -ESRCH;
	if (r < 0 || holding.used[INSTANCES] == 0)
		return;

	Holding *user = user_of(census, holding.uid);
	*PUSH(census->processes) = holding;
	user->used[INSTANCES] += holding.used[INSTANCES];
	user->used[WATCHES] += holding.used[WATCHES];
}

static int compare_largest_first(const void *a, const void *b, void *userdata) {
	int64_t first = ((const Holding *)a)->used[*(Dimension *)userdata];
	int64_t second = ((const Holding *)b)->used[*(Dimension *)userdata];

	return (first < second) - (first > second);
}

static void sort_holdings(Holdings *holdings, Dimension dimension) {
	if (holdings->count > 1)
		qsort_r(holdings->items, holdings->count, sizeof(Holding), compare_largest_first, &dimension);
}

/* Where the user who is nearest to one of the limits stands. */
typedef struct Standing {
	uid_t uid;
	double used;
	double used_pct;
	double free;
} Standing;

static bool read_standing(Census *census, Dimension dimension, Standing *ret, CheckResult *result) {
	const char *name = dimension_names[dimension];
	AUTO_FREE char *path = kernel_path("/proc/sys/fs/inotify/max_user_%s", name);
	AUTO_FREE char *max_datum = xformat("%s_max", name);
	AUTO_FREE char *uid_datum = xformat("%s_uid", name);
	Holding worst = {};
	int64_t limit;

	int r = kernel_read_integer(path, &limit);
	if (r < 0) {
		check_conclude(result, CHECK_UNAVAILABLE, "cannot read fs.inotify.max_user_%s: %s", name,
			       errno_text(r));
		return false;
	}
	check_add_integer(result, max_datum, limit);
	sort_holdings(&census->users, dimension);
	if (census->users.count > 0) {
		worst = census->users.items[0];
		check_add_integer(result, uid_datum, worst.uid);
	}

	double used = (double)worst.used[dimension];
	*ret = (Standing){ worst.uid, used, percent_of(used, (double)limit), MAX((double)limit - used, 0) };
	return true;
}

static void add_holders(Census *census, Dimension dimension, uid_t uid, CheckResult *result) {
	AUTO(buffer_clear) Buffer list = {};
	size_t n_shown = 0;

	sort_holdings(&census->processes, dimension);
	FOR_EACH (holding, census->processes) {
		const Process *process = holding->process;

		if (holding->uid != uid || n_shown++ >= HOLDERS_SHOWN)
			continue;
		buffer_separate(&list, ", ");
		buffer_printf(&list, "pid %d (%s): %" PRIi64, process->stat.handle.pid,
			      process->exe ?: process->exe_previous ?: "unknown", holding->used[dimension]);
	}
	check_add_text(result, "dimension", dimension_names[dimension]);
	check_add_text(result, "holders", buffer_text(&list));
}

static void judge(const InotifyConfig *config, Census *census, CheckResult *result) {
	Standing instances;
	Standing watches;

	if (!read_standing(census, INSTANCES, &instances, result) ||
	    !read_standing(census, WATCHES, &watches, result))
		return;

	const Standing *worse = watches.used_pct > instances.used_pct ? &watches : &instances;
	const char *of_instances = "one user's share of inotify instances";
	const char *of_watches = "one user's share of inotify watches";
	const Reading readings[] = {
		{ "used_pct", worse == &watches ? of_watches : of_instances, &config->used_pct,
		  worse->used_pct, MEASURE_PERCENT },
		{ "instances", "one user's number of inotify instances", &config->instances, instances.used },
		{ "instances_used_pct", of_instances, &config->instances_used_pct, instances.used_pct,
		  MEASURE_PERCENT },
		{ "instances_free", "one user's number of free inotify instances", &config->instances_free,
		  instances.free },
		{ "watches", "one user's number of inotify watches", &config->watches, watches.used },
		{ "watches_used_pct", of_watches, &config->watches_used_pct, watches.used_pct,
		  MEASURE_PERCENT },
		{ "watches_free", "one user's number of free inotify watches", &config->watches_free,
		  watches.free },
	};

	add_holders(census, worse == &watches ? WATCHES : INSTANCES, worse->uid, result);
	check_add_integer(result, "users", (int64_t)census->users.count);
	check_add_integer(result, "unreadable", census->n_unreadable);
	if (!readings_judge(readings, COUNT(readings), result) && census->n_unreadable > 0)
		check_conclude(result, CHECK_UNAVAILABLE, "cannot examine %" PRIi64 " of the processes",
			       census->n_unreadable);
}

static void run(const void *settings, const CheckContext *context, CheckResult *result) {
	const ProcessTable *table = processes_require(context, result);
	AUTO(census_clear) Census census = {};

	if (!table)
		return;
	FOR_EACH (process, *table)
		census_add(&census, process);
	judge(settings, &census, result);
}

const CheckType check_inotify = {
	.name = "inotify",
	.doc = "The inotify instances or watches of the user who has most compare true.",
	.data = "used_pct instances instances_used_pct instances_free instances_max instances_uid watches "
		"watches_used_pct watches_free watches_max watches_uid dimension users holders unreadable "
		"value unit",
	.style = STYLE_CONDITION,
	.privilege = PRIVILEGE_HOST,
	.config_size = sizeof(InotifyConfig),
	.fields = fields,
	.validate = validate,
	.is_host_wide = check_always_host_wide,
	.run = run,
};
