uses = [worker]
sources = []
