#pragma once

/* The files that the generator makes, in memory: to be written, or compared with those that systemd has. */

#include "base/buffer.h"
#include "base/error.h"
#include "base/hashmap.h"
#include "base/strings.h"

typedef struct OutputFile {
	char *name; /* relative to the generator's directory */
	Buffer text;
	bool is_link; /* `text` is its target */
} OutputFile;

typedef struct Output {
	OutputFile **items;
	size_t count;
	Hashmap by_name;
} Output;

void output_clear(Output *output);
DEFINE_AUTO_CLEAR(Output, output_clear)

/* A file to append to, which is empty the first time. */
OutputFile *output_file(Output *output, const char *name);
/* Adds the list of all files, by which one that is no longer wanted shows as a difference. */
void output_finish(Output *output);

int output_write_file(const OutputFile *file, const char *directory, Error *error);

/* Whether the directory holds exactly this output. Lists the drop-ins and units that it lacks. */
bool output_is_in_place(const Output *output, const char *directory, Strings *ret_missing);
