"""Training, whose only product is a model folder. Needs the `train` extra."""
