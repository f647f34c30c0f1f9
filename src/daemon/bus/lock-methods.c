/* AcquireLock and ReleaseLock. A lock's owner is who the bus says is calling, never who the caller says. */

#include "base/text.h"
#include "daemon/bus/call.h"
#include "daemon/bus/options.h"
#include "daemon/locking.h"

#define DURATION_MAX ((uint64_t)(36500 * DAY))
#define RELEASE_PATIENCE (5 * SECOND)

typedef struct LockOptions {
	const char *name;
	const char *reason;
	uint64_t ttl;
	uint64_t timeout;
	bool owned;
	bool inactive_only;
	uint32_t child_pid;
} LockOptions;

static const Option acquire_options[] = {
	{ "name", 's', offsetof(LockOptions, name) },
	{ "reason", 's', offsetof(LockOptions, reason) },
	{ "ttl_usec", 't', offsetof(LockOptions, ttl) },
	{ "timeout_usec", 't', offsetof(LockOptions, timeout) },
	{ "owned", 'b', offsetof(LockOptions, owned) },
	{ "child_pid", 'u', offsetof(LockOptions, child_pid) },
	{},
};

static const Option release_options[] = {
	{ "name", 's', offsetof(LockOptions, name) },
	{ "owned", 'b', offsetof(LockOptions, owned) },
	{ "inactive_only", 'b', offsetof(LockOptions, inactive_only) },
	{},
};

static int read_lock_options(sd_bus_message *message, const Option *table, const Service *service,
			     LockOptions *options, sd_bus_error *error) {
	*options = (LockOptions){ .timeout = service->spec->operation_timeout };

	int r = options_read(message, table, options, error);
	if (r < 0)
		return r;
	if (is_empty(options->name))
		options->name = NULL;
	else if (name_problem(options->name))
		return sd_bus_error_setf(error, SD_BUS_ERROR_INVALID_ARGS, "Invalid lock name: %s",
					 name_problem(options->name));
	return 0;
}

/* Fails the call if the lock is to be tied to a process that cannot be pinned down. */
static bool identify(Call *call, const LockOptions *options, LockOrder *order) {
	AUTO(process_clear) Process process = {};
	ProcessStat caller = {};
	ProcessStat child = {};

	/* The PID is as old as the connection, which can outlive it. It may be root's backup by now. */
	if (call->pid > 0 && process_read(call->pid, &process) >= 0 &&
	    (call->caller.uid == 0 || process.uid == call->caller.uid))
		caller = process.stat;
	if (options->owned && caller.handle.pid == 0) {
		call_fail(call, SD_BUS_ERROR_FAILED, "The calling process is not visible to sermod");
		return false;
	}
	if (options->child_pid != 0 &&
	    (proc_read_stat((pid_t)options->child_pid, &child) < 0 || child.ppid != call->pid)) {
		call_fail(call, SD_BUS_ERROR_INVALID_ARGS, "child_pid %u is not a child of the caller",
			  options->child_pid);
		return false;
	}
	*order = (LockOrder){
		.lock = { .name = options->name,
			  .owner = options->owned ? caller.handle : (ProcessHandle){},
			  .child = child.handle },
		.client = caller.handle,
		.caller = caller_copy(&call->caller),
	};
	return true;
}

static void on_acquired(int r, const char *message, void *userdata) {
	Call *call = userdata;

	if (r < 0 && r != -EEXIST && r != -EBUSY) {
		call_fail(call, SD_BUS_ERROR_FAILED, "%s", message);
		return;
	}
	Writer reply = call_writer(call);
	const char *status = status_names[r < 0 ? STATUS_BLOCKED : STATUS_OK];
	call_log(call, status, message);
	write_text(&reply, status);
	write_text(&reply, message);
	call_reply(call, &reply);
}

static void acquire(Call *call) {
	LockOptions options;
	LockOrder order;

	read_lock_options(call->message, acquire_options, call->service, &options, NULL);
	if (!identify(call, &options, &order))
		return;
	order.lock.reason = options.reason;
	order.lock.ttl = (usec_t)options.ttl;
	order.patience = (usec_t)MIN(options.timeout, DURATION_MAX);
	call->work = locking_take(call->service, &order, on_acquired, call);
}

int method_acquire_lock(sd_bus_message *message, void *service, sd_bus_error *error) {
	LockOptions options;

	int r = read_lock_options(message, acquire_options, service, &options, error);
	if (r < 0)
		return r;
	if (is_empty(options.reason) || options.ttl == 0 || options.ttl > DURATION_MAX)
		return sd_bus_error_set(error, SD_BUS_ERROR_INVALID_ARGS,
					"A lock needs a reason, and a ttl_usec of at most 100 years");
	if (options.child_pid != 0 && !options.owned)
		return sd_bus_error_set(error, SD_BUS_ERROR_INVALID_ARGS, "child_pid needs owned");
	return service_call_begin(message, service, (Access){ MANAGE_LOCKS, "lock" }, acquire, error);
}

static void on_released(int r, const char *message, void *userdata) {
	Call *call = userdata;

	if (r < 0) {
		call_fail(call, SD_BUS_ERROR_FAILED, "%s", message);
		return;
	}
	Writer reply = call_writer(call);
	write_boolean(&reply, r > 0);
	call_reply(call, &reply);
}

static void release(Call *call) {
	LockOptions options;
	LockOrder order;

	read_lock_options(call->message, release_options, call->service, &options, NULL);
	if (!identify(call, &options, &order))
		return;
	order.patience = RELEASE_PATIENCE;
	order.spares_active = options.inactive_only;
	call->work = locking_release(call->service, &order, on_released, call);
}

int method_release_lock(sd_bus_message *message, void *service, sd_bus_error *error) {
	LockOptions options;

	int r = read_lock_options(message, release_options, service, &options, error);
	if (r < 0)
		return r;
	if (options.owned && options.inactive_only)
		return sd_bus_error_set(error, SD_BUS_ERROR_INVALID_ARGS,
					"owned and inactive_only exclude each other");
	return service_call_begin(message, service, (Access){ options.owned ? NULL : MANAGE_LOCKS, "unlock" },
				  release, error);
}
