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
if get_option('openrc')
  configure_file(
    input: 'sermod.openrc.in',
    output: 'sermod',
    configuration: installed_paths,
    install_dir: reaches_out or host_reads_prefix ? '/etc/init.d' : prefix / get_option('sysconfdir') / 'init.d',
    install_mode: 'rwxr-xr-x',
    install_tag: 'openrc',
  )
endif
