#include "base/text.h"
#include "notify/hook.h"

#define CONTENT_MAX 2000
#define FLAG_SUPPRESS_EMBEDS 4
#define FENCE "```"

/* The message is one code block, in which only a backtick means anything, and nothing escapes that. */
static const char *escape(const char *text) {
	return *text == '`' ? "ˋ" : NULL;
}

static const Form form = {
	.body_max = CONTENT_MAX - SUBJECT_MAX - sizeof(FENCE "\n\n\n" FENCE),
	.escape = escape,
	.has_mentions = true,
};

static void prepare(const Notifier *notifier, const Notices *notices, Buffer *request) {
	const HookConfig *config = notifier->config;
	AUTO(message_clear) Message message = message_compose(notices, &notifier->template, &form);
	AUTO_FREE char *content = xformat(FENCE "\n%s\n%s\n" FENCE, message.subject, message.body);
	Hook hook = { config->webhook };

	/* Without `wait`, Discord reports success for a message that it then fails to save. */
	AUTO_FREE char *url = xformat("%s%cwait=true", hook.url.text, strchr(hook.url.text, '?') ? '&' : '?');
	hook.url.text = url;
	hook_prepare(&hook,
		     json_pack("{ss s{s[]} si}", "content", content, "allowed_mentions", "parse", "flags",
			       FLAG_SUPPRESS_EMBEDS),
		     request);
}

const NotifierType notifier_discord = {
	.name = "discord",
	.doc = "A webhook of a Discord channel.",
	.privilege = PRIVILEGE_NETWORK,
	.config_size = sizeof(HookConfig),
	.fields = hook_fields,
	.prepare = prepare,
	.send = hook_send,
};
