#pragma once

/* Mail servers and recipients. Each address becomes a notifier of its own. */

#include "monit/translation.h"

/* These three are given the words after their keyword, and return whether they are translated. */
bool set_mailserver(Translation *translation, Statement *statement, Words *words);
bool set_mail_format(Translation *translation, Statement *statement, Words *words);
bool set_alert(Translation *translation, Statement *statement, Words *words);

/* For an `alert`, global or not: its notifier, or NULL if it is dropped. A reminder replaces *reminder. */
const char *translate_alert(Translation *translation, Statement *statement, Words *words, usec_t *reminder);

/* Once all recipients are known: drops the settings that no mail will use. */
void finish_mail(Translation *translation);
