uses = [store]
sources = []
