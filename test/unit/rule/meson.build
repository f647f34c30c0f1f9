uses = [rule]
sources = files(
  'condition.c',
  'maintenance.c',
  'policy.c',
  'rule.c',
  'state.c',
  'window.c',
)
