"""Seeded synthetic fundus photographs, so that drbench runs without the real datasets."""
