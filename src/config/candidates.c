#include "config/candidates.h"

#include <glob.h>
#include <string.h>
#include <sys/stat.h>

static bool has_nature(const char *path, PathNature nature) {
	struct stat status;

	if (stat(path, &status) < 0)
		return false;
	switch (nature) {
	case PATH_ANYTHING:
		return true;
	case PATH_REGULAR:
		return S_ISREG(status.st_mode);
	case PATH_EXECUTABLE:
		return S_ISREG(status.st_mode) && (status.st_mode & 0111);
	case PATH_SOCKET:
		return S_ISSOCK(status.st_mode);
	}
	return false;
}

static const char *choose_match(Arena *arena, const char *pattern, PathNature nature) {
	const char *chosen = NULL;
	glob_t matches = {};

	if (glob(pattern, 0, NULL, &matches) == 0)
		for (size_t i = 0; i < matches.gl_pathc && !chosen; i++)
			if (has_nature(matches.gl_pathv[i], nature))
				chosen = arena_strdup(arena, matches.gl_pathv[i]);
	globfree(&matches);
	return chosen;
}

const char *candidates_choose(Arena *arena, const Strings *candidates, PathNature nature) {
	const char *first_literal = NULL;

	FOR_EACH (candidate, *candidates) {
		if (strpbrk(*candidate, "*?[")) {
			const char *match = choose_match(arena, *candidate, nature);
			if (match)
				return match;
		} else if (has_nature(*candidate, nature)) {
			return arena_strdup(arena, *candidate);
		} else if (!first_literal) {
			first_literal = *candidate;
		}
	}
	return arena_strdup(arena, first_literal ?: candidates->count > 0 ? candidates->items[0] : "");
}
