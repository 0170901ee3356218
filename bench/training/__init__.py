"""The one training loop, and what it is given: a device, a task and checkpoints."""
