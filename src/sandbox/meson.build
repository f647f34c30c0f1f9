uses = [base, libseccomp]
sources = files('filter.c', 'memory.c')
