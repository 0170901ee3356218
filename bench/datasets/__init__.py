"""One reader for each dataset, all returning a manifest; prepared cohorts; synthetic clinics."""
