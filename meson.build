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

subdir('layout')

libsystemd = dependency(get_option('sd-provider'), version: '>= 246')
libyaml = dependency('yaml-0.1')
expat = dependency('expat')
jansson = dependency('jansson')
pcre2 = dependency('libpcre2-8')
libcurl = dependency('libcurl', version: '>= 7.85')
# The client libraries of databases are loaded when a check needs them.
libbson_headers = dependency('libbson-1.0', include_type: 'system').partial_dependency(compile_args: true, includes: true)
libdl = cc.find_library('dl', required: false)
libmicrohttpd = dependency('libmicrohttpd', version: '>= 0.9.75')
libmnl = dependency('libmnl')
libseccomp = dependency('libseccomp', version: '>= 2.5')
libxcrypt = dependency('libxcrypt')
openssl = dependency('openssl', version: '>= 3.0')
sqlite = dependency('sqlite3')
# It is loaded when a check needs it.
libssh2_headers = dependency('libssh2').partial_dependency(compile_args: true, includes: true)
threads = dependency('threads')

subdir('src')
subdir('test')
subdir('catalog')
subdir('schema')
subdir('dbus')
subdir('units')
subdir('completion')
subdir('man')
subdir('ui')

# install_data() would overwrite the administrator's file, so it only provides the copy to compare with.
install_config = find_program('tools/lib/install-config')
default_config = files('examples/sermo.yml')
install_data(default_config, install_dir: datadir / 'sermo', install_tag: 'config')
meson.add_install_script(install_config, default_config, configdir, 'services', install_tag: 'config')
default_template = files('examples/templates/default.yml')
install_data(default_template, install_dir: datadir / 'sermo/templates', install_tag: 'config')
meson.add_install_script(install_config, default_template, configdir / 'templates', install_tag: 'config')
install_data('tools/lib/await-operations', install_dir: libexecdir, install_tag: 'runtime')
if host_reads_prefix or reaches_out
  meson.add_install_script('tools/lib/activate', install_tag: 'systemd')
else
  meson.add_install_script('printf', '%s\n', unread_warning)
endif
