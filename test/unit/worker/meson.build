fork_server = executable('fork-server', 'fork-server.c', dependencies: worker, implicit_include_directories: false)

runs = [fork_server]
uses = [worker, declare_dependency(compile_args: '-DFORK_SERVER="@0@"'.format(fork_server.full_path()))]
sources = files(
  'pool.c',
)
