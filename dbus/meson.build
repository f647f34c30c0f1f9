install_data('org.sermo.Manager1.service', install_dir: datadir / 'dbus-1/system-services')
install_data('org.sermo.Manager1.conf', install_dir: datadir / 'dbus-1/system.d')
install_data(
  'org.sermo.Manager1.xml',
  'org.sermo.Manager1.Service.xml',
  install_dir: datadir / 'dbus-1/interfaces',
)
install_data('org.sermo.policy', install_dir: datadir / 'polkit-1/actions')
