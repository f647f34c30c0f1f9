support = declare_dependency(
  sources: files('support.c'),
  include_directories: include_directories('.'),
  dependencies: [criterion, config],
)

# One test program for each folder of src/, which names its `sources` and what it `uses`.
foreach folder : [
  'base',
  'config',
  'process',
  'worker',
  'check',
  'rule',
  'model',
  'store',
  'operation',
  'ctl',
]
  subdir(folder)
  test(
    folder,
    executable('test-' + folder, sources, dependencies: [support, uses], implicit_include_directories: false),
    args: ['--timeout', '60'],
    timeout: 300,
  )
endforeach
