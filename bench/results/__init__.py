"""The files under results/. One format version covers them all."""

FORMAT_VERSION = 1
