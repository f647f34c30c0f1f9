/* The wizards for containers and for virtual machines. */

#include "base/text.h"
#include "control/list.h"
#include "setup/literal.h"
#include "wizard/type.h"

typedef struct Engine {
	const char *type; /* under `control` */
	const char *key;  /* that names a guest */
	int (*list)(Strings *names, Error *error);
} Engine;

static const Engine docker = { "docker", "container", control_list_containers };
static const Engine libvirt = { "libvirt", "domain", control_list_domains };

static const Engine *engine_of(const Wizard *wizard) {
	return wizard->type == &wizard_docker ? &docker : &libvirt;
}

static int detect(Wizard *wizard, Error *error) {
	AUTO(strings_clear) Strings names = {};

	int r = engine_of(wizard)->list(&names, error);
	if (r < 0)
		return r;
	FOR_EACH (name, names)
		wizard_offer(
			wizard,
			(Target){ arena_format(wizard->arena, "%s-%s", wizard->type->name, *name), *name });
	return 0;
}

static void draft(Wizard *wizard, const Target *target, const Answers *answers) {
	const Engine *engine = engine_of(wizard);
	AUTO_FREE char *body = xformat("control: {type: %s, %s: %s}\n"
				       "checks:\n"
				       "  running: {type: service, expect: active}\n",
				       engine->type, engine->key, literal(wizard->arena, target->subject));

	wizard_draft(wizard, target->name, body, answers);
}

/* A guest of the same name at another engine is another guest. */
static const char *guest_of(const Configured *configured, const Engine *engine) {
	static const char *const defaults[] = { "/run/docker.sock",
						"/var/run/docker.sock",
						"/run/libvirt/libvirt-sock",
						"/var/run/libvirt/libvirt-sock",
						"qemu:///system",
						NULL };
	static const char *const keys[] = { "socket", "host", "uri" };
	const Node *control = node_get(configured->tree, "control");

	for (size_t i = 0; i < COUNT(keys); i++) {
		const char *value = node_get_text(control, keys[i]);
		if (value && table_index(defaults, value) < 0)
			return NULL;
	}
	return node_get_text(control, engine->key);
}

static const char *container_of(const Configured *configured) {
	return guest_of(configured, &docker);
}

static const char *domain_of(const Configured *configured) {
	return guest_of(configured, &libvirt);
}

const WizardType wizard_docker = {
	.name = "docker",
	.summary = "Supervise Docker containers",
	.plural = "containers",
	.folder = "services",
	.detect = detect,
	.draft = draft,
	.subject_of = container_of,
};

const WizardType wizard_vm = {
	.name = "vm",
	.summary = "Supervise libvirt's virtual machines",
	.plural = "virtual machines",
	.folder = "services",
	.detect = detect,
	.draft = draft,
	.subject_of = domain_of,
};
