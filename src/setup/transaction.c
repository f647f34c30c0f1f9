#include "setup/transaction.h"

#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/io.h"
#include "base/random.h"
#include "base/text.h"
#include "config/yaml.h"

/* Less the umask. sermod refuses what others can write. */
#define FILE_MODE 0644
#define DIRECTORY_MODE 0755
#define BACKUPS_MAX 1000

struct Transaction {
	Strings created; /* parents first */
	sigset_t old_mask;
};

Transaction *transaction_begin(void) {
	Transaction *transaction = NEW(Transaction);
	sigset_t all;

	sigfillset(&all);
	sigprocmask(SIG_BLOCK, &all, &transaction->old_mask);
	return transaction;
}

void transaction_commit(Transaction *transaction) {
	strings_clear(&transaction->created);
}

void transaction_end(Transaction *transaction) {
	for (size_t i = transaction->created.count; i > 0; i--)
		remove(transaction->created.items[i - 1]);
	strings_clear(&transaction->created);
	sigprocmask(SIG_SETMASK, &transaction->old_mask, NULL);
	free(transaction);
}

/* Not every filesystem can, and the file itself is safe by now. */
static void sync_parent(const char *path) {
	AUTO_FREE char *parent = path_directory(path);
	AUTO_CLOSE int fd = open(parent, O_RDONLY | O_DIRECTORY | O_CLOEXEC);

	if (fd >= 0)
		fsync(fd);
}

static int create_parents(Transaction *transaction, const char *path) {
	AUTO_FREE char *parent = path_directory(path);

	if (access(parent, F_OK) == 0)
		return 0;
	int r = errno == ENOENT && !streq(parent, path) ? create_parents(transaction, parent) : -errno;
	if (r < 0)
		return r;
	if (mkdir(parent, DIRECTORY_MODE) < 0)
		return -errno;
	strings_add(&transaction->created, parent);
	sync_parent(parent);
	return 0;
}

static int fill(int fd, const char *text, const struct stat *model) {
	if (model &&
	    (fchown(fd, model->st_uid, model->st_gid) < 0 || fchmod(fd, model->st_mode & ACCESSPERMS) < 0))
		return -errno;

	int r = write_all(fd, text, strlen(text));
	return r >= 0 && fsync(fd) < 0 ? -errno : r;
}

static int move(const char *from, const char *to, bool may_replace) {
	if (renameat2(AT_FDCWD, from, AT_FDCWD, to, may_replace ? 0 : RENAME_NOREPLACE) == 0)
		return 0;
	if (errno != EINVAL || may_replace)
		return -errno;
	/* NFS, for one, lacks that flag. */
	return link(from, to) < 0 ? -errno : 0;
}

/* `model` has the owner and the mode, and may be NULL. */
static int put(const char *path, const char *text, const struct stat *model, bool may_replace) {
	AUTO_FREE char *parent = path_directory(path);
	uint64_t number;

	/* The loader does not read such a name, should a crash leave the file behind. */
	random_fill(&number, sizeof number);
	AUTO_FREE char *temporary = xformat("%s/.sermo-%016" PRIx64, parent, number);
	AUTO_CLOSE int fd =
		open(temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, model ? 0600 : FILE_MODE);
	if (fd < 0)
		return -errno;

	int r = fill(fd, text, model);
	if (r >= 0)
		r = move(temporary, path, may_replace);
	unlink(temporary);
	if (r >= 0)
		sync_parent(path);
	return r;
}

int transaction_create(Transaction *transaction, const char *path, const char *text, Error *error) {
	int r = create_parents(transaction, path);
	if (r >= 0)
		r = put(path, text, NULL, false);
	if (r < 0)
		return error_set_errno(error, r, "cannot write %s", path);
	strings_add(&transaction->created, path);
	return 0;
}

/* An earlier copy may be the only one of what the user wrote, so it stays. */
static int back_up(Transaction *transaction, const char *path, const char *text, const struct stat *model,
		   char **ret) {
	int r = -EEXIST;

	for (unsigned number = 1; r == -EEXIST && number <= BACKUPS_MAX; number++) {
		AUTO_FREE char *backup =
			number == 1 ? xformat("%s.bak", path) : xformat("%s.%u.bak", path, number);

		r = put(backup, text, model, false);
		if (r >= 0) {
			strings_add(&transaction->created, backup);
			*ret = MOVE(backup);
		}
	}
	return r;
}

int transaction_replace(Transaction *transaction, const char *path, const Revision *revision, char **backup,
			Error *error) {
	/* A link stays a link. */
	AUTO_FREE char *target = realpath(path, NULL);
	AUTO(buffer_clear) Buffer present = {};
	AUTO_FREE char *copy = NULL;
	struct stat model;

	int r = !target || stat(target, &model) < 0 ? -errno : read_file(target, YAML_SIZE_MAX, &present);
	if (r >= 0 && !streq(buffer_text(&present), revision->before))
		return error_set(error, -ESTALE, "%s has changed since it was read", path);
	if (r >= 0)
		r = back_up(transaction, path, revision->before, &model, &copy);
	if (r >= 0)
		r = put(target, revision->after, &model, true);
	if (r < 0)
		return error_set_errno(error, r, "cannot write %s", path);
	*backup = MOVE(copy);
	return 0;
}
