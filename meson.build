project(
  'sermo',
  'c',
  version: '0.1.0',
  meson_version: '>= 1.0.0',
  default_options: [
    'c_std=gnu17',
    'warning_level=2',
    'buildtype=debugoptimized',
    'b_pie=true',
    'prefix=/usr',
  ],
)

cc = meson.get_compiler('c')

warnings = [
  '-Wformat=2',
  '-Wimplicit-fallthrough',
  '-Wmissing-prototypes',
  '-Wshadow',
  '-Wstrict-prototypes',
  '-Wundef',
  '-Wvla',
  '-Wwrite-strings',
  '-Werror=implicit-function-declaration',
  '-Werror=incompatible-pointer-types',
  '-Werror=int-conversion',
  # Callbacks take what their table dictates, and tables leave most members zero.
  '-Wno-unused-parameter',
  '-Wno-missing-field-initializers',
]
hardening = [
  '-fcf-protection=full',
  '-mbranch-protection=standard',
  '-fno-delete-null-pointer-checks',
  '-fno-strict-aliasing',
  '-fstack-clash-protection',
  '-fstack-protector-strong',
  '-ftrivial-auto-var-init=zero',
]
# Fortification needs the optimiser, and hides errors from AddressSanitizer.
if get_option('optimization') not in ['0', 'plain'] and get_option('b_sanitize') == 'none'
  hardening += ['-U_FORTIFY_SOURCE', '-D_FORTIFY_SOURCE=3']
endif
add_project_arguments('-D_GNU_SOURCE', cc.get_supported_arguments(warnings + hardening), language: 'c')
add_project_link_arguments(
  cc.get_supported_link_arguments('-Wl,-z,relro', '-Wl,-z,now', '-Wl,-z,noexecstack'),
  language: 'c',
)

prefix = get_option('prefix')
bindir = prefix / get_option('bindir')
sbindir = prefix / get_option('sbindir')
libexecdir = prefix / get_option('libexecdir') / 'sermo'
datadir = prefix / get_option('datadir')
configdir = prefix / get_option('sysconfdir') / 'sermo'
catalogdir = datadir / 'sermo/catalog'
statedir = prefix / get_option('localstatedir') / 'lib/sermo'
runtimedir = '/run/sermo'
generatordir = prefix / 'lib/systemd/system-generators'
installed_paths = {
  'bindir': bindir,
  'sbindir': sbindir,
  'libexecdir': libexecdir,
  'configdir': configdir,
  'statedir': statedir,
  'runtimedir': runtimedir,
}
if prefix != '/usr'
  warning('The system bus and polkit read their policies from /usr/share only; see docs/install.md.')
endif

libsystemd = dependency('libsystemd', version: '>= 246')
libyaml = dependency('yaml-0.1')
jansson = dependency('jansson')
pcre2 = dependency('libpcre2-8')
libcurl = dependency('libcurl', version: '>= 7.85')
sqlite = dependency('sqlite3')
threads = dependency('threads')

subdir('src')
subdir('test')
subdir('catalog')
subdir('dbus')
subdir('units')

# install_data() would overwrite the administrator's file, so it only provides the copy to compare with.
default_config = files('examples/sermo.yml')
install_data(default_config, install_dir: datadir / 'doc/sermo')
meson.add_install_script('tools/lib/install-config', default_config, configdir)
meson.add_install_script('tools/lib/activate')
