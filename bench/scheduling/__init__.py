"""`drbench run`: DVC's stages side by side, on one host's GPUs or as Slurm jobs."""
