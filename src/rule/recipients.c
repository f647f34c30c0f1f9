#include "rule/recipients.h"

Strings recipients_after(const Recipients *recipients, usec_t lasted) {
	Strings all = {};

	strings_merge(&all, &recipients->notifiers);
	FOR_EACH (escalation, recipients->escalations)
		if (escalation->after <= lasted)
			strings_merge(&all, &escalation->notifiers);
	return all;
}

usec_t recipients_next_escalation(const Recipients *recipients, usec_t lasted) {
	usec_t next = 0;

	FOR_EACH (escalation, recipients->escalations)
		if (escalation->after > lasted && (next == 0 || escalation->after < next))
			next = escalation->after;
	return next;
}
