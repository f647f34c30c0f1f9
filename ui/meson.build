ui_option = get_option('ui')
if ui_option.disabled()
  subdir_done()
endif

build_ui = find_program('../tools/lib/build-ui')
directories = [meson.current_source_dir(), meson.current_build_dir() / 'copy']

# Whether the pages can be built decides what is installed, so the download cannot wait for the build.
obstacle = ''
if not find_program('npm', required: false, native: true).found()
  obstacle = 'npm is not installed'
else
  # Reading it makes Meson configure again when it changes.
  fs.read('package-lock.json')
  fetch = run_command(build_ui, 'fetch', directories, '--omit=dev', check: false)
  if fetch.returncode() != 0
    obstacle = 'npm could not get their libraries:\n' + fetch.stderr().strip()
  endif
endif

if obstacle != ''
  report = f'The dashboard and the page for Cockpit cannot be built, because @obstacle@\n'
  if ui_option.enabled()
    error(report + '-Dui=disabled leaves them out.')
  endif
  warning(report + 'sermo-web will serve only the API and the metrics.')
  subdir_done()
endif

custom_target(
  'pages',
  output: ['ui', 'sermo'],
  depfile: 'ui.d',
  command: [build_ui, 'bundle', directories, '@OUTDIR@'],
  install: true,
  install_dir: [datadir / 'sermo', host_dirs['cockpit-dir']],
  install_tag: 'ui',
)
