"""params.yaml as validated, frozen types, and the study presets."""
