#include "base/text.h"
#include "notify/type.h"

extern const NotifierType notifier_discord;
extern const NotifierType notifier_email;
extern const NotifierType notifier_gotify;
extern const NotifierType notifier_ntfy;
extern const NotifierType notifier_slack;
extern const NotifierType notifier_teams;
extern const NotifierType notifier_telegram;
extern const NotifierType notifier_webhook;

/* clang-format off */
const NotifierType *const notifier_types[] = {
	&notifier_discord,
	&notifier_email,
	&notifier_gotify,
	&notifier_ntfy,
	&notifier_slack,
	&notifier_teams,
	&notifier_telegram,
	&notifier_tty,
	&notifier_wall,
	&notifier_webhook,
	NULL,
};
/* clang-format on */

const NotifierType *notifier_type_find(const char *name) {
	for (const NotifierType *const *type = notifier_types; *type; type++)
		if (streq((*type)->name, name))
			return *type;
	return NULL;
}
