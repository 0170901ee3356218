"""Tables, figures and pages. They read results, and nothing else."""
