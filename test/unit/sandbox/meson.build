uses = [sandbox, threads]
sources = files('filter.c')
