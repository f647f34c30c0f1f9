uses = [config, systemd]
if get_option('openrc')
  uses += openrc
endif
sources = files(
  'init.c',
)
