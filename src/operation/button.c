/* The steps of a button. It asks nothing of the unit, so it also works where there is none. */

#include "base/text.h"
#include "check/run.h"
#include "operation/step.h"

static void on_command_done(CheckResult *result, Pace pace, void *userdata) {
	Operation *operation = userdata;

	replace_string(&operation->output, MOVE(result->output));
	operation_acted(operation, result->status == CHECK_OK ? NULL : result->message);
}

void run_button(Operation *operation) {
	const OperationRequest *request = &operation->request;
	const Button *button = request->particulars.button;
	Pair variable = { "SERMO_BUTTON", button->name };
	const CheckContext context = { .service = request->spec->name,
				       .variables = &(Pairs){ &variable, 1 } };

	operation_announce(operation);
	operation->pending = check_submit(request->site->pool, &button->action, &context, PACE_SLOW,
					  on_command_done, operation);
}

Next judge_button(Operation *operation) {
	if (operation->failure)
		return refuse(operation, STATUS_FAILED, "%s", operation->failure);
	operation->achievement = xstrdup("its command succeeded");
	return NEXT_STEP;
}
