build_info = configuration_data()
build_info.set_quoted('SERMO_VERSION', meson.project_version())
build_info.set_quoted('SERMO_SBIN_DIR', sbindir)
build_info.set_quoted('SERMO_CONFIG_FILE', configdir / 'sermo.yml')
build_info.set_quoted('SERMO_CATALOG_DIR', catalogdir)
build_info.set_quoted('SERMO_TEMPLATE_DIR', configdir / 'templates')
build_info.set_quoted('SERMO_STATE_DIR', statedir)
build_info.set_quoted('SERMO_RUNTIME_DIR', runtimedir)
build_info.set10('SERMO_HAS_OPENRC', get_option('openrc'))
build_info.set_quoted('SERMO_HELPER', libexecdir / 'sermo-helper')
build_info.set_quoted('SERMO_WEB', libexecdir / 'sermo-web')
build_info.set_quoted('SERMO_UI_DIR', datadir / 'sermo/ui')
build_info.set_quoted('SERMO_UNIT_DIR', unitdir)
configure_file(output: 'build-info.h', configuration: build_info)

includes = include_directories('.')

# A folder uses only those above it in this list. Each names its `sources` and what it `uses`, and
# becomes a library that later folders, the programs and the tests refer to by the folder's name.
foreach folder : [
  'base',
  'terminal',
  'config',
  'process',
  'lock',
  'sandbox',
  'worker',
  'backend',
  'systemd',
  'openrc',
  'dropin',
  'init',
  'check',
  'control',
  'session',
  'rule',
  'store',
  'notify',
  'model',
  'schema',
  'inventory',
  'setup',
  'wizard',
  'monit',
  'operation',
  'daemon',
  'ctl',
  'generator',
  'helper',
  'web',
]
  if folder == 'openrc' and not get_option('openrc')
    continue
  endif
  subdir(folder)
  library = static_library(
    folder,
    sources,
    include_directories: includes,
    # Or base/regex.h and its like would hide the system's headers.
    implicit_include_directories: false,
    dependencies: uses,
  )
  set_variable(folder, declare_dependency(link_with: library, include_directories: includes, dependencies: uses))
endforeach

sermod = executable(
  'sermod',
  'daemon/main.c',
  dependencies: daemon,
  implicit_include_directories: false,
  install: true,
  install_dir: sbindir,
  install_tag: 'runtime',
)
sermoctl = executable(
  'sermoctl',
  'ctl/main.c',
  dependencies: ctl,
  implicit_include_directories: false,
  install: true,
  install_dir: bindir,
  install_tag: 'runtime',
)
executable(
  'sermo-generator',
  'generator/main.c',
  dependencies: generator,
  implicit_include_directories: false,
  install: true,
  install_dir: generatordir,
  install_tag: 'systemd',
)
executable(
  'sermo-helper',
  'helper/main.c',
  dependencies: helper,
  implicit_include_directories: false,
  install: true,
  install_dir: libexecdir,
  install_tag: 'systemd',
)
executable(
  'sermo-web',
  'web/main.c',
  dependencies: web,
  implicit_include_directories: false,
  install: true,
  install_dir: libexecdir,
  install_tag: 'runtime',
)
