support = declare_dependency(
  sources: files('support.c'),
  include_directories: include_directories('.'),
  dependencies: [criterion, config],
)

# One test program for each folder, which names its `sources` and what it `uses`,
# and may name other programs that it `runs`.
foreach folder : [
  'base',
  'config',
  'process',
  'lock',
  'sandbox',
  'worker',
  'openrc',
  'check',
  'peers',
  'session',
  'rule',
  'model',
  'store',
  'notify',
  'setup',
  'monit',
  'operation',
  'daemon',
  'ctl',
  'generator',
  'web',
]
  if folder == 'openrc' and not get_option('openrc')
    continue
  endif
  runs = []
  subdir(folder)
  test(
    folder,
    executable('test-' + folder, sources, dependencies: [support, uses], implicit_include_directories: false),
    args: ['--timeout', '60'],
    depends: runs,
    timeout: 300,
  )
endforeach
