configure_file(
  input: 'sermod.service.in',
  output: 'sermod.service',
  configuration: installed_paths,
  install_dir: prefix / 'lib/systemd/system',
)
configure_file(
  input: 'sermo.tmpfiles.in',
  output: 'sermo.conf',
  configuration: installed_paths,
  install_dir: prefix / 'lib/tmpfiles.d',
)
install_data('sermo.sysusers', rename: 'sermo.conf', install_dir: prefix / 'lib/sysusers.d')
