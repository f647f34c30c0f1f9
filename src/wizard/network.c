/* The wizards for an interface, and for the way out of the host that it provides. */

#include "base/text.h"
#include "setup/literal.h"
#include "wizard/interfaces.h"
#include "wizard/type.h"

#define HOST_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_."
#define HOST_LENGTH_MAX 253
#define LABEL_LENGTH_MAX 63
#define ERRORS_MAX 1000000000
#define UPLINK_AUTHOR "wizard uplink"

static int detect(Wizard *wizard, Error *error) {
	Interfaces interfaces;

	int r = interfaces_list(wizard->arena, &interfaces, error);
	if (r < 0)
		return r;
	FOR_EACH (interface, interfaces) {
		bool is_favoured = wizard->type == &wizard_net
					   ? interface->is_up
					   : interface->routes_ipv4 || interface->routes_ipv6;
		const char *name = arena_format(wizard->arena, "%s-%s", wizard->type->name, interface->name);

		wizard_offer(wizard, (Target){ name, interface->name, interface->description, is_favoured,
					       interface });
	}
	return 0;
}

typedef enum Aspect {
	ASPECT_LINK,
	ASPECT_ERRORS,
	ASPECT_SPEED,
	ASPECT_ADDRESS,
	N_ASPECTS,
} Aspect;

static const char *const metric_names[N_ASPECTS] = { "state", "errors", "speed", "address" };

/* For each aspect the key that makes its metric fire, or NULL. */
typedef struct NetAnswers {
	const char *triggers[N_ASPECTS];
} NetAnswers;

static const char *ask_trigger(Wizard *wizard, Aspect aspect) {
	static const char *const link_words[] = { "changes", "down", NULL };
	static const char *const address_words[] = { "changes", "absent", NULL };
	Dialogue *dialogue = &wizard->dialogue;

	if (aspect == ASPECT_LINK && ask_word(dialogue, "Alert when the link", link_words) > 0)
		return "expect: down";
	if (aspect == ASPECT_ADDRESS && ask_word(dialogue, "Alert when the address", address_words) > 0)
		return "expect: absent";
	if (aspect == ASPECT_ERRORS)
		return arena_format(
			wizard->arena, "delta: {op: \">\", value: %s}",
			ask_number(dialogue, "Alert above this many errors in a cycle", "100", ERRORS_MAX));
	return "on: change";
}

static void ask_net(Wizard *wizard, const Targets *sharing, Answers *answers) {
	NetAnswers *own = answers->own = ARENA_NEW(wizard->arena, NetAnswers);
	Option options[N_ASPECTS] = {
		[ASPECT_LINK] = { "link", .detail = "It goes up or down" },
		[ASPECT_ERRORS] = { "errors", .detail = "Packets fail to be sent or received" },
		[ASPECT_SPEED] = { "speed", .detail = "It negotiates another speed" },
		[ASPECT_ADDRESS] = { "address", .detail = "Its addresses change, or it has none" },
	};

	ask_menu(&wizard->dialogue, "What to watch", &(Menu){ options, N_ASPECTS });
	for (Aspect aspect = 0; aspect < N_ASPECTS; aspect++)
		if (options[aspect].is_chosen)
			own->triggers[aspect] = ask_trigger(wizard, aspect);
}

/* `cycles` may be NULL: a change shows for one cycle only. */
static void put_metric(Buffer *body, const char *name, const char *trigger, const char *cycles,
		       const Answers *answers) {
	buffer_printf(body, "  %s:\n    %s\n", name, trigger);
	if (cycles)
		buffer_printf(body, "    for: {cycles: %s}\n", cycles);
	buffer_printf(body, "    then: {notify: %s}\n", answers->notify);
}

static void put_net_check(Wizard *wizard, Buffer *body, const Target *target) {
	buffer_printf(body, "check: {type: net, interface: %s}\nmetrics:\n",
		      literal(wizard->arena, target->subject));
}

static void draft_net(Wizard *wizard, const Target *target, const Answers *answers) {
	const NetAnswers *own = answers->own;
	AUTO(buffer_clear) Buffer body = {};

	put_net_check(wizard, &body, target);
	for (Aspect aspect = 0; aspect < N_ASPECTS; aspect++)
		if (own->triggers[aspect])
			put_metric(&body, metric_names[aspect], own->triggers[aspect], NULL, answers);
	wizard_draft(wizard, target->name, body.data, answers);
}

static const char *interface_of_net(const Configured *configured) {
	return streq(configured->author, UPLINK_AUTHOR) ? NULL
							: watch_check_key(configured, "net", "interface");
}

const WizardType wizard_net = {
	.name = "net",
	.summary = "Watch the link, errors, speed and addresses of interfaces",
	.plural = "interfaces",
	.folder = "networks",
	.keyword = "active",
	.detect = detect,
	.ask = ask_net,
	.draft = draft_net,
	.subject_of = interface_of_net,
};

typedef struct UplinkAnswers {
	const char *ping_host;
	const char *dns_name;
	const char *cycles;
} UplinkAnswers;

static const char *test_host(const char *answer, const void *problem) {
	if (answer[strspn(answer, HOST_CHARACTERS)] || answer[0] == '-' || strlen(answer) > HOST_LENGTH_MAX)
		return problem;
	for (const char *label = answer; *label; label += *label == '.') {
		size_t length = strcspn(label, ".");
		if (length == 0 || length > LABEL_LENGTH_MAX)
			return problem;
		label += length;
	}
	return NULL;
}

static void ask_uplink(Wizard *wizard, const Targets *sharing, Answers *answers) {
	UplinkAnswers *own = answers->own = ARENA_NEW(wizard->arena, UplinkAnswers);
	Dialogue *dialogue = &wizard->dialogue;

	own->ping_host = ask(dialogue, &(Question){ "Host to ping", "1.1.1.1", test_host,
						    "Give a host name or an IPv4 address." });
	own->dns_name = ask(dialogue,
			    &(Question){ "Name to look up", "example.com", test_host, "Give a host name." });
	own->cycles = ask_cycles(wizard);
}

static void draft_part(Wizard *wizard, const Target *target, const char *suffix, Buffer *body,
		       const Answers *answers) {
	AUTO_FREE char *name = xformat("%s-%s", target->name, suffix);

	wizard_draft(wizard, batch_reserve_name(&wizard->batch, name), body->data, answers);
	buffer_clear(body);
}

static void draft_uplink(Wizard *wizard, const Target *target, const Answers *answers) {
	Arena *arena = wizard->arena;
	const UplinkAnswers *own = answers->own;
	const Interface *interface = target->own;
	const char *name = literal(arena, interface->name);
	const char *then =
		arena_format(arena, "for: {cycles: %s}\nthen: {notify: %s}\n", own->cycles, answers->notify);
	AUTO(buffer_clear) Buffer body = {};

	put_net_check(wizard, &body, target);
	put_metric(&body, "state", "expect: down", own->cycles, answers);
	put_metric(&body, "address", "on: change", NULL, answers);
	wizard_draft(wizard, target->name, body.data, answers);
	buffer_clear(&body);

	buffer_printf(&body, "check: {type: route, interface: %s%s}\n%s", name,
		      interface->routes_ipv6 && !interface->routes_ipv4 ? ", family: ipv6" : "", then);
	draft_part(wizard, target, "route", &body, answers);

	buffer_printf(&body, "check: {type: icmp, host: %s, interface: %s}\nmetrics:\n",
		      literal(arena, own->ping_host), name);
	put_metric(&body, "state", "expect: down", own->cycles, answers);
	draft_part(wizard, target, "ping", &body, answers);

	buffer_printf(&body,
		      "check:\n  type: dns\n  resolvconf: true\n  query: %s\n  interface: %s\n  expect: "
		      "{rcode: NOERROR}\n%s",
		      literal(arena, own->dns_name), name, then);
	draft_part(wizard, target, "dns", &body, answers);
}

static const char *interface_of_uplink(const Configured *configured) {
	if (streq(configured->author, UPLINK_AUTHOR))
		return node_get_text(node_get(configured->tree, "check"), "interface");
	return watch_check_key(configured, "route", "interface");
}

const WizardType wizard_uplink = {
	.name = "uplink",
	.summary = "Watch the way out: link, default route, ping and DNS",
	.plural = "interfaces",
	.folder = "watches",
	.keyword = "default",
	.detect = detect,
	.ask = ask_uplink,
	.draft = draft_uplink,
	.subject_of = interface_of_uplink,
};
