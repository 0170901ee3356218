# Both papers' whole grids at their own settings, and ours. These are changes to published.yaml.
title: Both papers in full

datasets:
  eyepacs: {reader: eyepacs, path: data/raw/eyepacs}

pools:
  pool: {datasets: [eyepacs, aptos], one_image_per_eye: true}

cohorts:
  aptos-test: {note: ""}
  idrid: {note: ""}
  pool-train: {dataset: pool, parts: [train], role: train, exclude_flagged: true}
  pool-val: {dataset: pool, parts: [val], role: validation}
  pool-test: {dataset: pool, parts: [test], role: in-domain-test}

variants:
  paper-b0:
    cohorts: [aptos-val, aptos-test, messidor2, idrid, deepdrid-dev, deepdrid-test, idrid-lesions]
  outline-only:
    cohorts: [aptos-val, aptos-test, messidor2, idrid, deepdrid-dev, deepdrid-test]
  robust:
    cohorts: [aptos-val, aptos-test, messidor2, idrid, deepdrid-dev, deepdrid-test, idrid-lesions]
  robust-lesion:
    cohorts: [aptos-val, aptos-test, messidor2, deepdrid-dev, deepdrid-test, idrid-lesions]
  # The second paper's other variants take their settings from this one.
  efficientnet-b0:
    shortened: ""
    train_on: pool-train
    validate_on: pool-val
    cohorts: [pool-val, pool-test, messidor2, idrid, deepdrid-dev, deepdrid-test, idrid-lesions]
    preprocessing:
      - resize: {size: 512}
      - green_clahe: {clip_limit: 2.0, tiles: 8}
      - circular_mask
      - gaussian_blur: {sigma: 1.0, size: 5}
      - unsharp_mask: {sigma: 1.0, size: 5, weight: 1.5}
    epochs: 100
  densenet121: {shortened: "", epochs: 100}
  efficientnet-b0-plain:
    preprocessing:
      - resize: {size: 512}

reproductions:
  hybrid-ensemble: {test: pool-test}

segmenter_runs:
  recorded: []
  live:
    - paper-unet/seed42
    - paper-unet/seed43
    - paper-unet/seed43-random
    - paper-unet/seed44
    - paper-unet/seed44-random
    - joint-unet/seed42
    - joint-unet/seed42-all

runs:
  recorded: []
  live:
    - paper-b0/seed42
    - paper-b0/seed123
    - paper-b0/seed456
    - paper-b0/seed789
    - outline-only/seed42
    - outline-only/seed123
    - outline-only/seed456
    - outline-only/seed789
    - small-cnn/seed42
    - small-cnn/seed123
    - small-cnn/seed456
    - small-cnn/seed789
    - resnet50/seed42
    - resnet50/seed123
    - resnet50/seed456
    - resnet50/seed789
    - efficientnet-b0/seed42
    - efficientnet-b0/seed123
    - efficientnet-b0/seed456
    - efficientnet-b0/seed789
    - efficientnet-b0-plain/seed42
    - efficientnet-b0-plain/seed123
    - efficientnet-b0-plain/seed456
    - efficientnet-b0-plain/seed789
    - densenet121/seed42
    - densenet121/seed123
    - densenet121/seed456
    - densenet121/seed789
    - hybrid/seed42
    - hybrid/seed123
    - hybrid/seed456
    - hybrid/seed789
    - robust/seed42
    - robust/seed123
    - robust/seed456
    - robust/seed789
    - robust-lesion/seed42
    - robust-lesion/seed123
    - robust-lesion/seed456
    - robust-lesion/seed789
    - robust-no-drawn-lesions/seed42
    - robust-no-augmentation/seed42
    - robust-no-camera-balance/seed42
    - robust-no-ordinal/seed42
    - robust-no-preprocessing/seed42
    - robust-no-larger-input/seed42
    - paper-b0-lesion/seed42
    - paper-b0-fft/seed42
    - paper-b0-lesion-fft/seed42
    - small-cnn/fold0
    - small-cnn/fold1
    - small-cnn/fold2
    - small-cnn/fold3
    - small-cnn/fold4
    - resnet50/fold0
    - resnet50/fold1
    - resnet50/fold2
    - resnet50/fold3
    - resnet50/fold4
    - efficientnet-b0/fold0
    - efficientnet-b0/fold1
    - efficientnet-b0/fold2
    - efficientnet-b0/fold3
    - efficientnet-b0/fold4
    - efficientnet-b0-plain/fold0
    - efficientnet-b0-plain/fold1
    - efficientnet-b0-plain/fold2
    - efficientnet-b0-plain/fold3
    - efficientnet-b0-plain/fold4
    - densenet121/fold0
    - densenet121/fold1
    - densenet121/fold2
    - densenet121/fold3
    - densenet121/fold4
    - hybrid/fold0
    - hybrid/fold1
    - hybrid/fold2
    - hybrid/fold3
    - hybrid/fold4
