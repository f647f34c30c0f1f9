fixtures = declare_dependency(compile_args: '-DFIXTURES="@0@"'.format(meson.current_source_dir() / 'fixtures'))
uses = [store, fixtures]
sources = files(
  'disk.c',
  'events.c',
  'fixture.c',
  'history.c',
  'power-cut.c',
  'schema.c',
  'store.c',
  'trouble.c',
)
