uses = [openrc]
sources = files(
  '../process/simulated.c',
  'fixture.c',
  'state.c',
  'watch.c',
)
