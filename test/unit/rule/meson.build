uses = [rule]
sources = files(
  'condition.c',
  'policy.c',
  'rule.c',
  'state.c',
  'window.c',
)
