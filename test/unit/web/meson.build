uses = [web]
sources = files('health.c')
