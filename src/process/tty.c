#include "process/tty.h"

#include <fcntl.h>
#include <limits.h>
#include <linux/major.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "base/io.h"
#include "base/text.h"

char *tty_name(dev_t terminal) {
	char target[PATH_MAX] = "";

	if (major(terminal) == UNIX98_PTY_SLAVE_MAJOR)
		return xformat("pts/%u", minor(terminal));

	AUTO_FREE char *link = xformat("/sys/dev/char/%u:%u", major(terminal), minor(terminal));
	if (terminal == 0 || readlink(link, target, sizeof target - 1) < 0)
		return NULL;
	const char *slash = strrchr(target, '/');
	return xstrdup(slash ? slash + 1 : target);
}

bool tty_write(const char *name, const char *text) {
	AUTO_FREE char *path = xformat("/dev/%s", name);
	AUTO_CLOSE int fd = open(path, O_WRONLY | O_NONBLOCK | O_NOCTTY | O_NOFOLLOW | O_CLOEXEC);

	return fd >= 0 && isatty(fd) && write(fd, text, strlen(text)) == (ssize_t)strlen(text);
}
