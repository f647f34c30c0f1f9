uses = [base, libyaml]
sources = files(
  'field-types.c',
  'field.c',
  'global.c',
  'issues.c',
  'node.c',
  'source.c',
  'variables.c',
  'yaml.c',
)
