#pragma once

/* Finds and reads the documents that a global file refers to, and gives each its name. */

#include "config/global.h"

typedef struct Document {
	const char *name;
	Node *tree;
} Document;

/* In name order. Everything lives in the source's arena. */
typedef struct Documents {
	Document *items;
	size_t count;
} Documents;

Documents documents_read_services(const Source *source, const PathSettings *paths);
Documents documents_read_profiles(const Source *source, const PathSettings *paths);
const Document *documents_find(const Documents *documents, const char *name);
/* Whether there is any file of host watches, valid or not. */
bool documents_have_watches(const Source *source, const char *global_file);

/* Files that the language gives a meaning to, but that nothing reads yet, must not pass in silence. */
void documents_refuse_unread(const Source *source, const PathSettings *paths, const char *global_file);
