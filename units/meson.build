configure_file(
  input: 'sermod.service.in',
  output: 'sermod.service',
  configuration: installed_paths,
  install_dir: unitdir,
  install_tag: 'systemd',
)
configure_file(
  input: 'sermo.tmpfiles.in',
  output: 'sermo.conf',
  configuration: installed_paths,
  install_dir: host_dirs['tmpfiles-dir'],
  install_tag: 'systemd',
)
install_data(
  'sermo.sysusers',
  rename: 'sermo.conf',
  install_dir: host_dirs['sysusers-dir'],
  install_tag: 'systemd',
)
