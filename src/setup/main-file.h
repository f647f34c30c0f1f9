#pragma once

/* Edits the text of the main file, and leaves its comments and layout as they are. */

/*
 * The text with `folder`, a plain word, added to the list `paths.FOLDER`. NULL if that cannot be done without
 * changing anything else, as when `paths` comes from an alias.
 */
char *main_file_add_folder(const char *text, const char *folder);
