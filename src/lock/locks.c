#include "lock/locks.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/io.h"
#include "base/log.h"
#include "base/text.h"

#define SUFFIX ".lock"
#define LOCKS_PER_SERVICE_MAX 256

void locks_clear(Locks *locks) {
	FOR_EACH (lock, *locks)
		lock_clear(lock);
	free(locks->items);
	*locks = (Locks){};
}

/* A file of its own, which only we can open: anybody could flock() a directory, and keep it. */
static int take_mutex(const char *runtime, Error *error) {
	AUTO_FREE char *path = xformat("%s/locks.mutex", runtime);
	AUTO_CLOSE int fd = open(path, O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0600);

	if (fd < 0 || flock(fd, LOCK_EX | LOCK_NB) < 0)
		return error_set_errno(error, -errno, "cannot lock %s", path);
	return fd_move(&fd);
}

static Lock named_lock(const char *runtime, const char *service, const char *name) {
	return (Lock){
		.service = xstrdup(service),
		.name = xstrdup(name),
		.path = xformat("%s/locks/%s%s%s" SUFFIX, runtime, service, name ? "\\" : "", name ?: ""),
	};
}

static Lock operation_lock(const char *runtime, const char *service) {
	return (Lock){ .service = xstrdup(service), .path = xformat("%s/ops/%s" SUFFIX, runtime, service) };
}

char *locks_directory(const char *runtime) {
	return xformat("%s/locks", runtime);
}

char *locks_service_of(const char *file_name) {
	if (!ends_with(file_name, SUFFIX))
		return NULL;
	return xstrndup(file_name, MIN(strcspn(file_name, "\\"), strlen(file_name) - strlen(SUFFIX)));
}

int locks_list(const char *runtime, const char *service, Locks *ret, Error *error) {
	AUTO_FREE char *directory = locks_directory(runtime);
	AUTO(strings_clear) Strings files = {};
	Locks locks = {};

	int r = list_directory(directory, &files);
	if (r < 0 && r != -ENOENT)
		return error_set_errno(error, r, "cannot read %s", directory);

	FOR_EACH (file, files) {
		if (!ends_with(*file, SUFFIX))
			continue;
		AUTO_FREE char *stem = xstrndup(*file, strlen(*file) - strlen(SUFFIX));
		char *name = stem;
		if (!streq(strsep(&name, "\\"), service))
			continue;

		AUTO(lock_clear) Lock lock = named_lock(runtime, service, name);
		if (lock_read(&lock))
			*PUSH(locks) = MOVE(lock);
	}
	*ret = locks;
	return 0;
}

void locks_keep_active(Locks *locks) {
	AUTO(locks_clear) Locks all = MOVE(*locks);

	FOR_EACH (lock, all)
		if (lock->state == LOCK_ACTIVE)
			*PUSH(*locks) = MOVE(*lock);
}

bool locks_have_fence(const Locks *locks) {
	FOR_EACH (lock, *locks)
		if (lock->unit)
			return true;
	return false;
}

int locks_list_active(const char *runtime, const char *service, Locks *ret, Error *error) {
	int r = locks_list(runtime, service, ret, error);

	if (r >= 0)
		locks_keep_active(ret);
	return r;
}

/* The caller has held the mutex since before it read the lock. */
static void reclaim(const Lock *lock) {
	if (lock->state != LOCK_ACTIVE && unlink(lock->path) == 0)
		log_info("%s: removed the %s lock %s%s%s", lock->service, lock_state_names[lock->state],
			 lock->path, lock->stale_reason ? ": " : "", lock->stale_reason ?: "");
}

void locks_reclaim(const char *runtime, const char *service) {
	AUTO_CLOSE int mutex = take_mutex(runtime, NULL);
	AUTO(locks_clear) Locks locks = {};

	if (mutex >= 0 && locks_list(runtime, service, &locks, NULL) >= 0)
		FOR_EACH (lock, locks)
			reclaim(lock);
}

/* Under the mutex. */
static int create(Lock *lock, Error *error) {
	AUTO_FREE char *directory = path_directory(lock->path);
	AUTO_FREE char *draft = xformat("%s/.draft", directory);

	lock->boot_id = xstrdup(clock_boot_id());
	lock->created_at = clock_wall();
	int r = make_directories(directory, 0755);
	return r < 0 ? error_set_errno(error, r, "cannot create %s", directory)
		     : lock_write(lock, draft, error);
}

bool operation_lock_is_held(const char *runtime, const char *service) {
	AUTO(lock_clear) Lock lock = operation_lock(runtime, service);
	return lock_read(&lock) && lock.state == LOCK_ACTIVE;
}

static int make_room(const char *runtime, const Lock *wanted, Error *error) {
	AUTO(locks_clear) Locks locks = {};
	size_t n_active = 0;

	int r = locks_list(runtime, wanted->service, &locks, error);
	if (r < 0)
		return r;
	FOR_EACH (lock, locks) {
		if (wanted->unit && streq(lock->unit, wanted->unit))
			lock->state = LOCK_STALE;
		reclaim(lock);
		if (lock->state != LOCK_ACTIVE)
			continue;
		if (streq(lock->name, wanted->name)) {
			AUTO_FREE char *held = lock_describe(lock);
			return error_set(error, -EEXIST, "%s", held);
		}
		n_active++;
	}
	if (n_active >= LOCKS_PER_SERVICE_MAX)
		return error_set(error, -EDQUOT, "%s already has %zu locks", wanted->service, n_active);
	return 0;
}

static int take_named(const char *runtime, Lock *lock, Error *error) {
	AUTO_CLOSE int mutex = take_mutex(runtime, error);

	if (mutex < 0)
		return mutex;
	if (operation_lock_is_held(runtime, lock->service))
		return error_set(error, -EBUSY, "an operation on %s is still in progress", lock->service);
	int r = make_room(runtime, lock, error);
	return r < 0 ? r : create(lock, error);
}

int named_lock_take(const char *runtime, const LockRequest *request, char **ret_path, Error *error) {
	AUTO(lock_clear) Lock lock = named_lock(runtime, request->service, request->name);

	lock.reason = xstrdup(request->reason);
	lock.owner = request->owner;
	lock.child = request->child;
	/* Rounded up: a lock never ends early. */
	lock.expires_boottime = (clock_now() + request->ttl + SECOND - 1) / SECOND;
	lock.expires_at = clock_to_wall(lock.expires_boottime * SECOND);
	int r = take_named(runtime, &lock, error);
	if (r < 0)
		return r;
	*ret_path = MOVE(lock.path);
	return 0;
}

static int remove_file(const Lock *lock, Error *error) {
	if (unlink(lock->path) == 0)
		return true;
	return errno == ENOENT ? false : error_set_errno(error, -errno, "cannot remove %s", lock->path);
}

int named_lock_release(const char *runtime, const char *service, const char *name, const ProcessHandle *owner,
		       Error *error) {
	AUTO_CLOSE int mutex = take_mutex(runtime, error);
	AUTO(lock_clear) Lock lock = named_lock(runtime, service, name);

	if (mutex < 0)
		return mutex;
	if (owner && (!lock_read(&lock) || !handle_equals(lock.owner, *owner)))
		return false;
	return remove_file(&lock, error);
}

int named_lock_reclaim(const char *runtime, const char *service, const char *name, Error *error) {
	AUTO_CLOSE int mutex = take_mutex(runtime, error);
	AUTO(lock_clear) Lock lock = named_lock(runtime, service, name);

	if (mutex < 0)
		return mutex;
	if (!lock_read(&lock))
		return false;
	if (lock.state == LOCK_ACTIVE)
		return error_set(error, -EEXIST,
				 "the lock is still active; 'sermoctl lock release' removes it regardless");
	return remove_file(&lock, error);
}

int fence_take(const char *runtime, const char *service, const char *unit, const char *invocation,
	       Error *error) {
	AUTO(lock_clear) Lock lock = named_lock(runtime, service, unit);

	lock.reason = xformat("%s is running", unit);
	lock.unit = xstrdup(unit);
	lock.invocation = xstrdup(invocation);
	return take_named(runtime, &lock, error);
}

int fence_release(const char *runtime, const char *service, const char *unit, const char *invocation,
		  Error *error) {
	AUTO_CLOSE int mutex = take_mutex(runtime, error);
	AUTO(lock_clear) Lock lock = named_lock(runtime, service, unit);

	if (mutex < 0)
		return mutex;
	if (!lock_read(&lock) || !streq(lock.invocation, invocation))
		return false;
	return remove_file(&lock, error);
}

int operation_lock_take(const char *runtime, const char *service, Error *error) {
	AUTO_CLOSE int mutex = take_mutex(runtime, error);
	AUTO(lock_clear) Lock existing = operation_lock(runtime, service);
	AUTO(lock_clear) Lock lock = operation_lock(runtime, service);
	ProcessStat self;

	if (mutex < 0)
		return mutex;
	if (lock_read(&existing)) {
		if (existing.state == LOCK_ACTIVE)
			return error_set(error, -EEXIST, "operation in progress");
		reclaim(&existing);
	}

	int r = proc_read_stat(getpid(), &self);
	if (r < 0)
		return error_set_errno(error, r, "cannot read our own start time");
	lock.owner = self.handle;
	return create(&lock, error);
}

void operation_lock_release(const char *runtime, const char *service) {
	AUTO(lock_clear) Lock lock = operation_lock(runtime, service);

	/* No mutex and no read, either of which could fail: only the one daemon makes these files. */
	if (unlink(lock.path) < 0 && errno != ENOENT)
		log_error("Cannot remove %s: %s", lock.path, errno_text(errno));
}
