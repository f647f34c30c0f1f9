# Where everything is installed.

fs = import('fs')

prefix = get_option('prefix')
bindir = prefix / get_option('bindir')
sbindir = prefix / get_option('sbindir')
libexecdir = prefix / get_option('libexecdir') / 'sermo'
datadir = prefix / get_option('datadir')
configdir = prefix / get_option('sysconfdir') / 'sermo'
catalogdir = datadir / 'sermo/catalog'
statedir = prefix / get_option('localstatedir') / 'lib/sermo'
runtimedir = '/run/sermo'

# These are written into units, tmpfiles and scripts, each of which has its own way of quoting.
installed_paths = {
  'bindir': bindir,
  'sbindir': sbindir,
  'libexecdir': libexecdir,
  'configdir': configdir,
  'statedir': statedir,
  'runtimedir': runtimedir,
}
foreach name, path : installed_paths
  foreach character : [' ', '\t', '\n', '"', '\'', '\\', '$', '%', '`']
    if path.contains(character)
      error(f'@name@ is "@path@", but a path in a unit cannot contain "@character@"')
    endif
  endforeach
endforeach

# systemd, the bus, polkit and Cockpit look in fixed places, whatever Sermo's prefix is.
host_reads_prefix = prefix == '/usr'
is_system_wide = prefix in ['/', '/usr/local'] or prefix.startswith('/opt/')
reaches_out = get_option('outside-prefix').disable_auto_if(not is_system_wide).allowed()

host_prefix = prefix
host_datadir = datadir
dbus_policy_dir = datadir / 'dbus-1/system.d'
polkit_action_dir = datadir / 'polkit-1/actions'
if reaches_out and not host_reads_prefix
  host_prefix = prefix == '/' ? '/usr' : '/usr/local'
  host_datadir = host_prefix / 'share'
  dbus_policy_dir = '/etc/dbus-1/system.d'
  polkit_action_dir = '/usr/share/polkit-1/actions'
endif

# With a split /usr, systemd runs the generators in /lib and not those in /usr/lib.
looks_split = not meson.is_cross_build() and fs.is_dir('/lib') and not fs.is_symlink('/lib')
split_usr = get_option('split-usr').disable_auto_if(not looks_split).allowed()
systemd_dir = split_usr and host_prefix == '/usr' ? '/lib/systemd' : host_prefix / 'lib/systemd'

# Debian's zsh reads site-functions only under /usr/local.
for_debians_zsh = host_datadir == '/usr/share' and not meson.is_cross_build() and fs.exists('/etc/debian_version')
zsh_completion_dir = host_datadir / 'zsh' / (for_debians_zsh ? 'vendor-completions' : 'site-functions')

host_dirs = {}
foreach option, default : {
  'systemd-unit-dir': systemd_dir / 'system',
  'systemd-generator-dir': systemd_dir / 'system-generators',
  'systemd-catalog-dir': host_prefix / 'lib/systemd/catalog',
  'sysusers-dir': host_prefix / 'lib/sysusers.d',
  'tmpfiles-dir': host_prefix / 'lib/tmpfiles.d',
  'dbus-service-dir': host_datadir / 'dbus-1/system-services',
  'dbus-policy-dir': dbus_policy_dir,
  'polkit-action-dir': polkit_action_dir,
  'cockpit-dir': host_datadir / 'cockpit',
  'bash-completion-dir': host_datadir / 'bash-completion/completions',
  'zsh-completion-dir': zsh_completion_dir,
  'fish-completion-dir': host_datadir / 'fish/vendor_completions.d',
}
  host_dirs += {option: get_option(option) == '' ? default : prefix / get_option(option)}
endforeach
unitdir = host_dirs['systemd-unit-dir']
generatordir = host_dirs['systemd-generator-dir']

unread_warning = ' '.join(
  f'systemd, the system bus and polkit may not read their files under @prefix@.',
  'sermod then has no unit, no generator, no name on the system bus and no polkit actions.',
  '-Doutside-prefix=enabled installs those files where they are read; see docs/install.md.',
)
if not host_reads_prefix and not reaches_out
  warning(unread_warning)
endif

summary(installed_paths + host_dirs, section: 'Directories')
