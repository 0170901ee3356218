# The published study. docs/configuration.md explains every key.
code: bench
title: APTOS in, other clinics out

runs:
  # `dvc repro` trains these, and trains them again when their settings, data or code change.
  live: []
  # These are finished: their predictions under results/ are inputs, and are never overwritten.
  recorded:
    - paper-b0/seed42
    - paper-b0/seed123
    - paper-b0/seed456
    - paper-b0/seed789
    - outline-only/seed42
    - outline-only/seed123
    - outline-only/seed456
    - outline-only/seed789
    - paper-b0-lesion/seed42
    - paper-b0-fft/seed42
    - paper-b0-lesion-fft/seed42
    - small-cnn/seed42
    - resnet50/seed42
    - efficientnet-b0/seed42
    - efficientnet-b0-plain/seed42
    - densenet121/seed42
    - hybrid/seed42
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

segmenter_runs:
  live: []
  recorded:
    - joint-unet/seed42
    - joint-unet/seed42-all
    - first-joint-unet/seed42
    - paper-unet/seed42

datasets:
  aptos: {reader: aptos, path: data/raw/aptos}
  messidor2: {reader: messidor2, path: data/raw/messidor2}
  idrid: {reader: idrid, path: data/raw/idrid}
  idrid-a: {reader: idrid_lesions, path: data/raw/idrid}
  deepdrid: {reader: deepdrid, path: data/raw/deepdrid}

cohorts:
  aptos-train: {dataset: aptos, parts: [train], role: train}
  aptos-val: {dataset: aptos, parts: [val], role: validation}
  aptos-test:
    dataset: aptos
    parts: [test]
    role: in-domain-test
    note: The recorded runs trained and were tested on a copy of APTOS squashed to 224 px.
  messidor2: {dataset: messidor2, role: external-test}
  idrid:
    dataset: idrid
    role: external-test
    may_train: true
    note: >-
      These photographs are 4288 px wide. A recipe that blurs before it resizes, and that trained
      on a 224 px copy of APTOS, sees them far sharper than its training images. The reduced-first
      probe shows how much of the drop that explains.
  deepdrid-dev: {dataset: deepdrid, parts: [train, val], role: shifted-validation}
  deepdrid-test: {dataset: deepdrid, parts: [test], role: external-test}
  idrid-lesions-train: {dataset: idrid-a, parts: [train], role: train, masks: true}
  idrid-lesions: {dataset: idrid-a, parts: [test], role: in-domain-test, masks: true}

variants:
  paper-b0: &paper-b0
    description: The external-validation paper's EfficientNet-B0, in BGR and not normalised.
    train_on: aptos-train
    validate_on: aptos-val
    preprocessing:
      - clahe: {clip_limit: 2.0, tiles: 8}
      - median_blur: {size: 3}
      - gaussian_blur: {sigma: 1.0}
      - resize: {size: 224, interpolation: bilinear}
      - swap_red_blue
    augmentation:
      - horizontal_flip: {probability: 0.5}
      - vertical_flip: {probability: 0.5}
      - rotate: {degrees: 20, probability: 0.5}
      - brightness: {low: 0.9, high: 1.1, probability: 0.5}
    model:
      timm: {backbone: efficientnet_b0.ra_in1k, normalise: false, dropout: 0.2, drop_path: 0.2}
    loss:
      cross_entropy: {class_weights: inverse_frequency}
    optimiser:
      adam: {learning_rate: 0.0001}
    schedule: cosine
    batch_size: 32
    epochs: 40
    patience: 8
    select_by: qwk
    probes: [no-clahe, no-clahe-no-blur, red-blue-swapped, reduced-first, cropped-frame, sides-blacked-out]

  paper-b0-lesion: &fusion
    <<: *paper-b0
    description: paper-b0, with the area and the number of each lesion that paper-unet finds.
    features: {lesions_from: paper-unet/seed42}
    cohorts: [aptos-val, aptos-test, messidor2]
    probes: []

  paper-b0-fft:
    <<: *fusion
    description: paper-b0, with the spectrum's share in four radial bands.
    features: {fft_bands: true}

  paper-b0-lesion-fft:
    <<: *fusion
    description: paper-b0, with both kinds of feature.
    features: {lesions_from: paper-unet/seed42, fft_bands: true}

  efficientnet-b0: &second-paper
    description: The hybrid-ensemble paper's EfficientNet-B0, with its enhancement and its head.
    shortened: At most 15 epochs at 224 px. The paper trains for up to 100 at 512 px.
    train_on: aptos-train
    validate_on: aptos-val
    preprocessing:
      - resize: {size: 224}
      - green_clahe: {clip_limit: 2.0, tiles: 8}
      - circular_mask
      - gaussian_blur: {sigma: 1.0, size: 5}
      - unsharp_mask: {sigma: 1.0, size: 5, weight: 1.5}
    augmentation:
      - horizontal_flip: {probability: 0.5}
      - vertical_flip: {probability: 0.5}
      - rotate: {degrees: 15, probability: 0.7}
      - zoom: {low: 0.9, high: 1.1, probability: 0.5}
      - brightness: {low: 0.9, high: 1.1, probability: 0.4}
      - contrast: {low: 0.9, high: 1.1, probability: 0.4}
    model:
      timm: &transfer
        backbone: efficientnet_b0.ra_in1k
        normalise: training
        frozen_stages: 3
        head: [512]
        dropout: 0.5
    loss:
      cross_entropy: {class_weights: inverse_frequency}
    optimiser:
      adam: {learning_rate: 0.0001, dense_l2: 0.0001}
    schedule:
      plateau: {factor: 0.5, patience: 3}
    batch_size: 32
    epochs: 15
    patience: 10
    select_by: loss

  efficientnet-b0-plain:
    <<: *second-paper
    description: efficientnet-b0 without the enhancement, only resized and normalised.
    preprocessing:
      - resize: {size: 224}

  resnet50:
    <<: *second-paper
    description: The hybrid-ensemble paper's ResNet-50.
    model:
      timm: {<<: *transfer, backbone: resnet50.a1_in1k}

  densenet121:
    <<: *second-paper
    description: The hybrid-ensemble paper's DenseNet-121.
    shortened: Eight epochs at 224 px. The paper trains for up to 100 at 512 px.
    epochs: 8
    model:
      timm: {<<: *transfer, backbone: densenet121.ra_in1k}

  hybrid:
    <<: *second-paper
    description: EfficientNet-B0's and DenseNet-121's pooled features, into a two-layer perceptron.
    model:
      timm:
        <<: *transfer
        backbone: [efficientnet_b0.ra_in1k, densenet121.ra_in1k]
        head: [512, 256]

  small-cnn:
    <<: *second-paper
    description: The hybrid-ensemble paper's baseline, six convolutions from scratch.
    model:
      cnn: {widths: [16, 32, 64, 128, 256, 256], head: [512], dropout: 0.5}

  robust: &robust
    description: Ours. Hides the camera, and draws lesions on eyes from every camera.
    note: >-
      DeepDRiD's graded part chose this recipe, which was frozen before it predicted any test cohort.
      Messidor-2 prompted the idea of hiding the camera, and the first experiments looked at it.
    train_on: aptos-train
    validate_on: aptos-val
    preprocessing:
      - fit_disc: {size: 288}
      - subtract_background: {radius: 0.03, gain: 4, rim: 0.025}
      - normalise_contrast: {spread: 9}
    camera_balance: 0.5
    drawn_lesions: 0.25
    train_size: 224
    augmentation:
      - horizontal_flip: {probability: 0.5}
      - glare: {spots: 14, probability: 0.35}
      - cut_bands: {most: 0.16, fill: 0.5, probability: 0.7}
      - rotate: {degrees: 180, zoom: [0.95, 1.25], fill: 0.5, probability: 1}
      - contrast: {low: 0.7, high: 1.35, each_channel: true, probability: 0.8}
      - sharpness: {low: 0.2, high: 2.2, probability: 0.7}
      - noise: {most: 0.04, probability: 0.5}
    model:
      timm: {backbone: tf_efficientnetv2_b0.in1k, ordinal: true, dropout: 0.2, drop_path: 0.1}
    loss: cross_entropy
    optimiser:
      adamw: {learning_rate: 0.001, weight_decay: 0.05}
    schedule: one_cycle
    batch_size: 32
    epochs: 8
    select_by: last
    views: 2
    grade_by: cut_points
    refer_at_sensitivity: 0.9
    probes: [cropped-frame, sides-blacked-out]

  robust-lesion:
    <<: *robust
    description: robust's severity, joined with the lesions that joint-unet finds.
    features:
      lesions_from: joint-unet/seed42-all
      fit_on: idrid
      least_side: 400
      threshold_on: deepdrid-dev  # a 224 px copy of APTOS has no photograph that reaches least_side
    probes: []  # they would leave the lesions as they are

  # Each of these leaves one part out of robust. They came after it was frozen, and chose nothing.
  robust-no-drawn-lesions:
    <<: &ablation
      <<: *robust
      ablation_of: robust
      note: ""
      cohorts: [aptos-val, aptos-test, messidor2, idrid, deepdrid-dev]
      probes: [cropped-frame]
    description: No lesions are drawn.
    drawn_lesions: 0

  robust-no-augmentation:
    <<: *ablation
    description: Images are only flipped and turned, with no glare, bands, contrast, sharpness or noise.
    augmentation:
      - horizontal_flip: {probability: 0.5}
      - rotate: {degrees: 180, zoom: [0.95, 1.25], fill: 0.5, probability: 1}

  robust-no-camera-balance:
    <<: *ablation
    description: Every training image comes up once an epoch, whatever its camera.
    camera_balance: 0

  robust-no-ordinal:
    <<: *ablation
    description: A softmax head, graded by its likeliest grade.
    model:
      timm: {backbone: tf_efficientnetv2_b0.in1k, dropout: 0.2, drop_path: 0.1}
    grade_by: likeliest

  robust-no-preprocessing:
    <<: *ablation
    description: >-
      Photographs are only resized. No lesions can be drawn on those, so set it against
      robust-no-drawn-lesions.
    preprocessing:
      - resize: {size: 288}
    drawn_lesions: 0
    augmentation:  # robust's, with black for grey as the colour outside the retina
      - horizontal_flip: {probability: 0.5}
      - glare: {spots: 14, probability: 0.35}
      - cut_bands: {most: 0.16, fill: 0, probability: 0.7}
      - rotate: {degrees: 180, zoom: [0.95, 1.25], probability: 1}
      - contrast: {low: 0.7, high: 1.35, each_channel: true, probability: 0.8}
      - sharpness: {low: 0.2, high: 2.2, probability: 0.7}
      - noise: {most: 0.04, probability: 0.5}

  robust-no-larger-input:
    <<: *ablation
    description: It predicts at 224 px, as it trains.
    preprocessing:
      - fit_disc: {size: 224}
      - subtract_background: {radius: 0.03, gain: 4, rim: 0.025}
      - normalise_contrast: {spread: 9}
    train_size: null

  outline-only:
    description: Sees only the shape of the field of view, and nothing of the retina.
    floor: true
    train_on: aptos-train
    validate_on: aptos-val
    preprocessing:
      - outline
      - resize: {size: 16}
    model:
      mlp: {widths: [256, 64]}
    loss: cross_entropy
    optimiser:
      adam: {learning_rate: 0.001}
    schedule: cosine
    batch_size: 64
    epochs: 30
    select_by: qwk
    probes: [cropped-frame, sides-blacked-out]

segmenters:
  paper-unet:
    description: The external-validation paper's four ResNet-34 U-Nets, on native patches.
    train_on: idrid-lesions-train
    held_out: 8
    network_per_lesion: true
    preprocessing:
      - clahe: {clip_limit: 2.0, tiles: 8}
      - median_blur: {size: 3}
      - gaussian_blur: {sigma: 0.5}
      - swap_red_blue
    patch: 128
    sampling:
      grid_patches: {lesion_per_empty: 2}  # our reading of the paper's "2:1"
    augmentation:
      - horizontal_flip: {probability: 0.5}
      - vertical_flip: {probability: 0.5}
    model:
      unet: {encoder: resnet34.tv_in1k}
    loss: dice_and_cross_entropy
    optimiser:
      adam: {learning_rate: 0.0001}
    schedule:
      halving: {at: [0.5, 0.75]}
    batch_size: 64
    epochs: 60
    patience: 5
    patience_by_lesion: {MA: 8}
    select_by: soft_dice
    window: 128
    thresholds: [0.5, 0.4, 0.3, 0.25, 0.2, 0.15, 0.1]
    threshold_by: patch_dice

  first-joint-unet:
    description: The first recipe for one network, kept as the baseline that joint-unet had to beat.
    train_on: idrid-lesions-train
    held_out: 8
    cohorts: []
    diameter: 1152
    preprocessing:
      - subtract_background: {radius: 0.025, gain: 4}
    patch: 192
    sampling:
      random_crops: {per_epoch: 720, around_lesions: 0.667}
    augmentation:
      - horizontal_flip: {probability: 0.5}
    model:
      unet: {encoder: efficientnet_b0.ra_in1k, decoder: [128, 64, 48, 32, 16], prior: 0.02}
    loss: dice_and_cross_entropy
    optimiser:
      adamw: {learning_rate: 0.0015, weight_decay: 0.01}
    schedule: one_cycle
    batch_size: 12
    epochs: 30
    select_by: last
    window: 1536
    overlap: 128
    threshold_by: image_dice
    reduced_to: [512]

  joint-unet:
    description: One network for all four lesions, on the retina scaled to a fixed diameter.
    train_on: idrid-lesions-train
    held_out: 8
    diameter: 1536
    preprocessing:
      - subtract_background: {radius: 0.025, gain: 4}
    patch: 192
    sampling:
      random_crops: {per_epoch: 1440, around_lesions: 0.667, zoom: 1.2}
    augmentation:
      - horizontal_flip: {probability: 0.5}
      - contrast: {low: 0.7, high: 1.3, probability: 0.8, each_channel: true}
      - low_resolution: {most: 3.5, probability: 0.3}
    model:
      unet: {encoder: tf_efficientnetv2_b0.in1k, decoder: [96, 48, 24, 16], prior: 0.02}
    loss: dice_and_cross_entropy
    optimiser:
      adamw: {learning_rate: 0.0015, weight_decay: 0.01}
    schedule: one_cycle
    batch_size: 12
    epochs: 40
    select_by: last
    window: 1536
    overlap: 128
    average_flips: true
    threshold_by: image_dice
    reduced_to: [512]

probes:
  no-clahe:
    description: Without CLAHE, as the paper's text has it.
    cohorts: [messidor2]
    without: [clahe]
  no-clahe-no-blur:
    description: Without CLAHE and both blurs, as the paper's Table 7 has it.
    cohorts: [messidor2]
    without: [clahe, median_blur, gaussian_blur]
  red-blue-swapped:
    description: Red and blue swapped.
    cohorts: [aptos-test, messidor2]
    after: [swap_red_blue]
  reduced-first:
    description: Reduced to 224 px before anything else, like the copy of APTOS that trained it.
    cohorts: [messidor2, idrid]
    before:
      - resize: {size: 224, interpolation: bilinear}
  cropped-frame:
    description: The top and bottom 14% cropped off, as some of APTOS's cameras do.
    cohorts: [messidor2]
    before:
      - crop_top_and_bottom: {share: 0.14}
  sides-blacked-out:
    description: The same area blacked out at the sides.
    cohorts: [messidor2]
    before:
      - black_out_sides: {share: 0.14}

reproductions:
  external-validation:
    variant: paper-b0
    test: aptos-test
    external: messidor2
    fusion: {lesion: paper-b0-lesion, fft: paper-b0-fft, both: paper-b0-lesion-fft}
    segmenter: paper-unet
    lesion_test: idrid-lesions
  hybrid-ensemble:
    variant: hybrid
    test: aptos-test
    external: messidor2
    rivals:
      small-cnn: small-cnn
      resnet50: resnet50
      efficientnet-b0: efficientnet-b0
      densenet121: densenet121
    enhanced: efficientnet-b0
    plain: efficientnet-b0-plain
    lesion_test: idrid-lesions

pools: {}
imported: {}
synthetic: {}
