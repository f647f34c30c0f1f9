uses = [model, declare_dependency(compile_args: '-DSHIPPED_CATALOG="@0@"'.format(meson.project_source_root() / 'catalog'))]
sources = files(
  'apps.c',
  'buttons.c',
  'catalog.c',
  'checks.c',
  'fixture.c',
  'generation.c',
  'last-valid.c',
  'layers.c',
  'notifying.c',
  'operations.c',
  'rules.c',
  'saved-files.c',
  'view.c',
  'watches.c',
  'web.c',
)
