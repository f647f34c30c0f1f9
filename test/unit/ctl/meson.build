uses = [ctl]
sources = []
