/* The text goes into TextRuns, which unlike TextBlocks know no Markdown. */

#include "base/text.h"
#include "notify/hook.h"

/* Teams takes 28 KB, counted in UTF-16. JSON may double the text, and every block adds 83 characters. */
#define BODY_MAX 4000
#define BLOCKS_MAX 52

/* Teams would act on <at>NAME</at> and {{DATE(…)}}. */
static const char *escape(const char *text) {
	if (*text == '<')
		return "<" WORD_JOINER;
	return *text == '{' ? "{" WORD_JOINER : NULL;
}

static const Form form = { .body_max = BODY_MAX, .escape = escape, .has_mentions = true };

/* A block for each line, because not every client shows a line feed inside one. */
static void add_lines(json_t *blocks, const char *text) {
	while (*text) {
		size_t n_breaks = strspn(text, "\n");
		const char *line = text + n_breaks;
		size_t length = json_array_size(blocks) < BLOCKS_MAX ? strcspn(line, "\n") : strlen(line);

		json_array_append_new(blocks, json_pack("{ss ss s[{ss ss%}]}", "type", "RichTextBlock",
							"spacing", n_breaks == 1 ? "None" : "Small",
							"inlines", "type", "TextRun", "text", line, length));
		text = line + length;
	}
}

static json_t *make_card(const Message *message) {
	json_t *blocks = json_pack("[{ss s[{ss ss ss ss}]}]", "type", "RichTextBlock", "inlines", "type",
				   "TextRun", "text", message->subject, "weight", "Bolder", "color",
				   message->is_failure ? "Attention" : "Good");

	add_lines(blocks, message->body);
	return json_pack("{ss ss ss s{ss} so}", "$schema",
			 "http://adaptivecards.io/schemas/adaptive-card.json", "type", "AdaptiveCard",
			 "version", "1.2", "msteams", "width", "Full", "body", blocks);
}

static void prepare(const Notifier *notifier, const Notices *notices, Buffer *request) {
	const HookConfig *config = notifier->config;
	AUTO(message_clear) Message message = message_compose(notices, &notifier->template, &form);

	hook_prepare(&(Hook){ config->webhook },
		     json_pack("{ss s[{ss sn so}]}", "type", "message", "attachments", "contentType",
			       "application/vnd.microsoft.card.adaptive", "contentUrl", "content",
			       make_card(&message)),
		     request);
}

const NotifierType notifier_teams = {
	.name = "teams",
	.doc = "A workflow of Microsoft Teams that posts the Adaptive Card in a webhook request.",
	.privilege = PRIVILEGE_NETWORK,
	.config_size = sizeof(HookConfig),
	.fields = hook_fields,
	.prepare = prepare,
	.send = hook_send,
};
