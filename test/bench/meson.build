executable(
  'bench-history',
  'history.c',
  dependencies: store,
  implicit_include_directories: false,
  build_by_default: not get_option('tests').disabled(),
)
