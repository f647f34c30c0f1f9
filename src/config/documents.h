#pragma once

/* Finds and reads the documents that a global file refers to, and gives each its name. */

#include "config/global.h"

typedef struct Document {
	const char *name;
	Node *tree;
} Document;

/* One namespace, in name order. Everything lives in the source's arena. */
typedef struct Documents {
	Document *items;
	size_t count;
} Documents;

/* These three have their overrides applied. The last two include those in the global file. */
Documents documents_read_services(const Source *source, const PathSettings *paths);
Documents documents_read_watches(const Source *source, const PathSettings *paths, const Node *global);
/* A notifier's tree is its entry under `notifiers`. */
Documents documents_read_notifiers(const Source *source, const PathSettings *paths, const Node *global);

typedef enum Naming {
	NAMED_BY_KEY,
	NAMED_BY_KEY_OR_FILE,
	NAMED_BY_ENTRY, /* the file has `notifiers`, with one entry */
} Naming;

/* Adds those directories' documents, and reports a name that is taken. */
void documents_add(Documents *documents, const Source *source, const Directories *directories, Naming naming);
/* Reads each directory's .local sibling. The second merges those over the documents of their name, or adds
 * them. */
Documents documents_read_overrides(const Source *source, const Directories *directories, Naming naming);
void documents_apply_overrides(Documents *documents, const Source *source, const Documents *overrides);
void documents_sort(Documents *documents);
/* Reports an alias that is faulty, or that is already a name or an alias. */
void documents_judge_aliases(const Documents *documents, const Source *source);

const Document *documents_find(const Documents *documents, const char *name);
const Document *documents_find_by_name_or_alias(const Documents *documents, const char *name);
/* Reports that `name`, which stands at `node`, is none of them. */
void documents_report_unknown(const Documents *documents, Parser *parser, const Node *node, const char *noun,
			      const char *name);
