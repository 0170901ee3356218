"""The figures that the papers published, and the way to set ours beside them."""
