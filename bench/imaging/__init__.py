"""From a file to arrays: decoding, preprocessing, augmentation and fingerprints."""
