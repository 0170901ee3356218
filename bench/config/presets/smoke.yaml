# One tiny run through every kind of stage, with no download. It checks an installation, and
# learns next to nothing.
code: bench
title: Smoke test

runs:
  live:
    - tiny/seed42
    - tiny-fused/seed42
  recorded: []

segmenter_runs:
  live:
    - tiny-unet/seed42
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
  home-lesions-train: {dataset: home, parts: [train], role: train, masks: true}
  away-lesions: {dataset: away, role: external-test, masks: true}

variants:
  tiny: &tiny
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

  tiny-fused:
    <<: *tiny
    description: Two backbones, with lesion and frequency features.
    features: {lesions_from: tiny-unet/seed42, fft_bands: true}
    model:
      timm: {backbone: [test_resnet, test_efficientnet], pretrained: false, head: [16]}
    probes: []

segmenters:
  tiny-unet:
    description: A U-Net on the smallest of ResNets, for two epochs.
    train_on: home-lesions-train
    held_out: 12
    diameter: 128
    preprocessing:
      - subtract_background: {radius: 0.03, gain: 4}
    patch: 32
    sampling:
      random_crops: {per_epoch: 192, around_lesions: 0.8}
    model:
      unet: {encoder: test_resnet, pretrained: false, decoder: [16, 8], prior: 0.02}
    loss: dice_and_cross_entropy
    optimiser:
      adam: {learning_rate: 0.02}
    schedule: constant
    batch_size: 8
    epochs: 2
    select_by: soft_dice
    window: 96
    overlap: 16
    threshold_by: image_dice
    reduced_to: [96]

probes:
  no-clahe:
    description: Without CLAHE.
    cohorts: [away]
    without: [clahe]

pools: {}
imported: {}

reproductions:
  external-validation:
    variant: tiny
    test: home-test
    external: away
    fusion: {both: tiny-fused}
    segmenter: tiny-unet
    lesion_test: away-lesions
  hybrid-ensemble:
    variant: tiny-fused
    test: home-test
    external: away
    rivals: {resnet50: tiny}
    enhanced: tiny-fused
    plain: tiny
    lesion_test: away-lesions
