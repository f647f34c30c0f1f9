#include "notify/hook.h"

/* Slack splits a text of over 4,000 characters. It reads <…> as a link or a mention even without mrkdwn. */
static const Form form = { .body_max = 4000 - SUBJECT_MAX - 1,
			   .escape = escape_as_html,
			   .has_mentions = true };

static void prepare(const Notifier *notifier, const Notices *notices, Buffer *request) {
	const HookConfig *config = notifier->config;
	AUTO(message_clear) Message message = message_compose(notices, &notifier->template, &form);

	hook_prepare(&(Hook){ config->webhook },
		     json_pack("{ss++ sb sb sb}", "text", message.subject, "\n", message.body, "mrkdwn",
			       false, "unfurl_links", false, "unfurl_media", false),
		     request);
}

const NotifierType notifier_slack = {
	.name = "slack",
	.doc = "An incoming webhook of Slack.",
	.privilege = PRIVILEGE_NETWORK,
	.config_size = sizeof(HookConfig),
	.fields = hook_fields,
	.prepare = prepare,
	.send = hook_send,
};
