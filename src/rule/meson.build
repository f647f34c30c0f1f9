uses = [check]
sources = files(
  'action.c',
  'condition.c',
  'maintenance.c',
  'policy.c',
  'recipients.c',
  'rule.c',
  'state.c',
  'window.c',
)
