# A small study on synthetic photographs. docs/configuration.md explains every key.
code: bench
title: A synthetic clinic in, another out

runs:
  live:
    - small-resnet/seed42
    - small-resnet/seed123
    - outline-only/seed42
  recorded: []

synthetic:
  home: {camera: home, seed: 1, size: 160, patients: {train: 400, val: 60, test: 100}}
  away: {camera: away, seed: 2, size: 160, patients: {all: 150}}

datasets:
  home: {reader: table, path: data/synthetic/home}
  away: {reader: table, path: data/synthetic/away}

cohorts:
  home-train: {dataset: home, parts: [train], role: train}
  home-val: {dataset: home, parts: [val], role: validation}
  home-test: {dataset: home, parts: [test], role: in-domain-test}
  away: {dataset: away, role: external-test}

variants:
  small-resnet:
    description: A small ResNet, trained from scratch.
    train_on: home-train
    validate_on: home-val
    preprocessing:
      - resize: {size: 96}
    augmentation:
      - horizontal_flip: {probability: 0.5}
      - vertical_flip: {probability: 0.5}
      - brightness: {low: 0.9, high: 1.1, probability: 0.5}
    model:
      timm: {backbone: test_resnet, pretrained: false}
    loss: cross_entropy
    optimiser:
      adamw: {learning_rate: 0.003, weight_decay: 0.05}
    schedule: cosine
    batch_size: 32
    epochs: 10
    select_by: qwk
    probes: [cropped-frame, sides-blacked-out]

  outline-only:
    description: Sees only the shape of the field of view, and nothing of the retina.
    floor: true
    train_on: home-train
    validate_on: home-val
    preprocessing:
      - outline
      - resize: {size: 16}
    model:
      mlp: {widths: [32]}
    loss: cross_entropy
    optimiser:
      adam: {learning_rate: 0.001}
    schedule: cosine
    batch_size: 32
    epochs: 10
    select_by: qwk
    probes: [cropped-frame, sides-blacked-out]

probes:
  cropped-frame:
    description: The top and bottom cropped off, as the home clinic's hospital camera does.
    cohorts: [away]
    before:
      - crop_top_and_bottom: {share: 0.12}
  sides-blacked-out:
    description: The same area blacked out at the sides.
    cohorts: [away]
    before:
      - black_out_sides: {share: 0.12}

imported: {}
reproductions: {}
