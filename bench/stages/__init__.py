"""One module for each DVC stage. Each has a `run` that reads, calls the library, and writes."""
