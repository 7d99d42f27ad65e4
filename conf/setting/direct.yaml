name: direct # the model reads the set as it is
