# These come before the libraries, so a fake that defines all of a file's functions replaces that file.
sources = files(
  'chance.c',
  'coverage.c',
  'fakes/backend.c',
  'fakes/files.c',
  'fakes/log.c',
  'fakes/loop.c',
  'fakes/pool.c',
  'fakes/runtime.c',
  'fakes/signals.c',
  'fakes/store.c',
  'main.c',
  'oracle/deeds.c',
  'oracle/gates.c',
  'oracle/holds.c',
  'oracle/results.c',
  'oracle/signals.c',
  'oracle/stops.c',
  'sandbox.c',
  'scenario/history.c',
  'scenario/locks.c',
  'scenario/moves.c',
  'scenario/profiles.c',
  'scenario/sermod.c',
  'trace.c',
  'world/procs.c',
  'world/units.c',
  'world/world.c',
)

# Single functions are replaced by name; see fakes/wrap.h.
wraps = []
foreach function : [
  'cgroup_members',
  'executable_resolve',
  'fchmod',
  'fd_close',
  'flock',
  'fsync',
  'getpid',
  'group_name',
  'kill',
  'link',
  'list_directory',
  'make_directories',
  'open64',
  'operation_start',
  'package_manager_at_work',
  'path_examine',
  'read_file',
  'readlink',
  'syscall',
  'systemd_read_history',
  'unlink',
  'user_name',
  'write_all',
]
  wraps += '-Wl,--wrap=' + function
endforeach

simulation = executable('simulation', sources, dependencies: daemon, link_args: wraps)
test(
  'simulation',
  simulation,
  args: ['--histories', get_option('b_sanitize') == 'none' ? '10000' : '2000'],
  timeout: 300,
  verbose: true,
)
