#include "rule/recipients.h"

static void add_new(Strings *all, const Strings *names) {
	FOR_EACH (name, *names)
		if (!strings_contains(all, *name))
			strings_add(all, *name);
}

Strings recipients_after(const Recipients *recipients, usec_t lasted) {
	Strings all = {};

	add_new(&all, &recipients->notifiers);
	FOR_EACH (escalation, recipients->escalations)
		if (escalation->after <= lasted)
			add_new(&all, &escalation->notifiers);
	return all;
}

usec_t recipients_next_escalation(const Recipients *recipients, usec_t lasted) {
	usec_t next = 0;

	FOR_EACH (escalation, recipients->escalations)
		if (escalation->after > lasted && (next == 0 || escalation->after < next))
			next = escalation->after;
	return next;
}
