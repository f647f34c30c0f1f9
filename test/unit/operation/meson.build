uses = [operation]
sources = []
