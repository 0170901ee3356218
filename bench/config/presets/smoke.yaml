# One tiny run through every kind of stage, with no download. It checks an installation, and
# learns next to nothing.
code: bench
title: Smoke test

runs:
  live:
    - tiny/seed42
  recorded: []

synthetic:
  home: {camera: home, seed: 1, size: 128, patients: {train: 24, val: 8, test: 10}}
  away: {camera: away, seed: 2, size: 128, patients: {all: 15}}

datasets:
  home: {reader: table, path: data/synthetic/home}
  away: {reader: table, path: data/synthetic/away}

cohorts:
  home-train: {dataset: home, parts: [train], role: train}
  home-val: {dataset: home, parts: [val], role: validation}
  home-test: {dataset: home, parts: [test], role: in-domain-test}
  away: {dataset: away, role: external-test}

variants:
  tiny:
    description: The smallest of ResNets, for two epochs.
    train_on: home-train
    validate_on: home-val
    preprocessing:
      - clahe: {clip_limit: 2.0, tiles: 8}
      - resize: {size: 64}
    augmentation:
      - rotate: {degrees: 20, probability: 0.5}
    model:
      timm: {backbone: test_resnet, pretrained: false, dropout: 0.1}
    loss:
      cross_entropy: {class_weights: inverse_frequency}
    optimiser:
      adam: {learning_rate: 0.003}
    schedule: cosine
    batch_size: 8
    epochs: 2
    select_by: loss
    probes: [no-clahe]

probes:
  no-clahe:
    description: Without CLAHE.
    cohorts: [away]
    without: [clahe]

imported: {}

reproductions:
  external-validation: {variant: tiny, test: home-test, external: away}
