#pragma once

/* A translation as the user sees it. All of it is fit for a terminal. */

#include "monit/translation.h"

/* Each document after a comment with its path. `global_file` is that of sermo.yml. */
char *monit_report_documents(const Translation *translation, const char *global_file);
/* Two lines for each statement that is dropped or has another meaning. */
char *monit_report_untranslated(const Translation *translation);
/* The variables that sermo.env needs; empty if there are none. */
char *monit_report_secrets(const Translation *translation, const char *global_file);
/* One line of counts. */
char *monit_report_summary(const Translation *translation);
json_t *monit_report_json(const Translation *translation);
