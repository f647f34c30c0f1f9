uses = [check]
sources = files(
  'action.c',
  'condition.c',
  'policy.c',
  'rule.c',
  'state.c',
  'window.c',
)
