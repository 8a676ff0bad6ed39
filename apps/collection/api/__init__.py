TAGS = ["collection"]
