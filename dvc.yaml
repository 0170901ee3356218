# One pipeline for every workspace: params.yaml says what it computes.
# `python -m bench` is drbench, taken from the checkout when there is one.
stages:
  validate:
    cmd: python -m bench stage validate
    deps:
      - ${code}/config
      - ${code}/stages/validate.py
      - ${code}/stages/recorded.py
      - ${code}/stages/jobs.py
      - ${code}/datasets
      - ${code}/imaging
      - ${code}/models
      - ${code}/training
      - ${code}/results
    params:
      - params.yaml:
    outs:
      - build/study.json: {cache: false}
      - build/datasets: {cache: false}

  synthesise:
    foreach: ${synthetic}
    do:
      cmd: python -m bench stage synthesise ${key}
      deps:
        - build/datasets/${key}.json
        - ${code}/stages/synthesise.py
        - ${code}/datasets/synthetic
        - ${code}/datasets/manifest.py
      params:
        - synthetic.${key}
      outs:
        - data/synthetic/${key}: {cache: false}

  prepare:
    foreach: ${datasets}
    do:
      cmd: python -m bench stage prepare ${key}
      deps:
        - ${item.path}
        - build/datasets/${key}.json
        - ${code}/stages/prepare.py
        - ${code}/stages/cohorts.py
        - ${code}/datasets
        - ${code}/imaging
        - ${code}/tables
        - ${code}/icdr.py
      outs:
        - data/prepared/${key}: {cache: false}

  pool:
    foreach: ${pools}
    do:
      cmd: python -m bench stage pool ${key}
      deps:
        - data/prepared
        - build/datasets/${key}.json
        - ${code}/stages/pool.py
        - ${code}/stages/cohorts.py
        - ${code}/datasets
        - ${code}/imaging
      outs:
        - data/pooled/${key}: {cache: false}

  audit:
    cmd: python -m bench stage audit
    deps:
      - data/prepared
      - data/pooled
      - ${code}/stages/audit.py
      - ${code}/stages/quality_audit.py
      - ${code}/datasets
      - ${code}/imaging
      - ${code}/stats
      - ${code}/results
      - ${code}/icdr.py
    params:
      - cohorts
      - datasets
    outs:
      - results/audit: {cache: false}

  plan-segmenters:
    cmd: python -m bench stage plan-segmenters
    deps:
      - build/study.json
      - data/prepared
      - data/pooled
      - results/audit
      - ${code}/stages/plan_segmenters.py
      - ${code}/stages/recorded.py
      - ${code}/stages/jobs.py
      - ${code}/datasets
      - ${code}/results
    outs:
      - build/segmenter-runs: {cache: false}

  train-segmenter:
    foreach: ${segmenter_runs.live}
    do:
      cmd: python -m bench stage train-segmenter ${item}
      deps:
        - build/segmenter-runs/${item}/train.json
        - ${code}/stages/train_segmenter.py
        - ${code}/stages/training_data.py
        - ${code}/training/batches.py
        - ${code}/training/checkpoint.py
        - ${code}/training/cpu_gradients.py
        - ${code}/training/device.py
        - ${code}/training/loop.py
        - ${code}/training/losses.py
        - ${code}/training/optimisation.py
        - ${code}/training/patches.py
        - ${code}/training/provenance.py
        - ${code}/training/segmentation.py
        - ${code}/models/pretrained.py
        - ${code}/models/segmenters.py
        - ${code}/models/unet_block.py
        - ${code}/inference/counting.py
        - ${code}/inference/segmenter.py
        - ${code}/inference/windows.py
        - ${code}/datasets/masked_arrays.py
        - ${code}/datasets/arrays.py
        - ${code}/datasets/decoding.py
        - ${code}/imaging/augmentation.py
        - ${code}/imaging/decode.py
        - ${code}/imaging/disc.py
        - ${code}/imaging/field_of_view.py
        - ${code}/imaging/frame.py
        - ${code}/imaging/masks.py
        - ${code}/imaging/preprocessing.py
        - ${code}/stats/pixel_counts.py
        - ${code}/stats/segmentation.py
        - ${code}/stats/agreement.py
        - ${code}/results/documents.py
        - ${code}/results/record.py
        - ${code}/results/segmentations.py
        - ${code}/lesions.py
      outs:
        - models/${item}

  segment:
    foreach: ${segmenter_runs.live}
    do:
      cmd: python -m bench stage segment ${item}
      deps:
        - build/segmenter-runs/${item}/segment.json
        - models/${item}
        - ${code}/stages/segment.py
        - ${code}/training/batches.py
        - ${code}/training/checkpoint.py
        - ${code}/training/cpu_gradients.py
        - ${code}/training/device.py
        - ${code}/models/pretrained.py
        - ${code}/models/segmenters.py
        - ${code}/models/unet_block.py
        - ${code}/inference/counting.py
        - ${code}/inference/segmenter.py
        - ${code}/inference/windows.py
        - ${code}/imaging/augmentation.py
        - ${code}/imaging/decode.py
        - ${code}/imaging/disc.py
        - ${code}/imaging/field_of_view.py
        - ${code}/imaging/frame.py
        - ${code}/imaging/masks.py
        - ${code}/imaging/preprocessing.py
        - ${code}/stats/pixel_counts.py
        - ${code}/results/documents.py
        - ${code}/results/record.py
        - ${code}/results/segmentations.py
        - ${code}/lesions.py
      outs:
        - results/segmentations/${item}: {cache: false}

  evaluate-lesions:
    foreach: ${segmenter_runs.live}
    do: &evaluate-lesions
      cmd: python -m bench stage evaluate-lesions ${item}
      deps:
        - build/segmenter-runs/${item}/evaluate.json
        - results/segmentations/${item}
        - results/audit
        - data/prepared
        - data/pooled
        - ${code}/stages/evaluate_lesions.py
        - ${code}/stages/segmented.py
        - ${code}/stats
        - ${code}/results
        - ${code}/lesions.py
      outs:
        - results/lesions/${item}: {cache: false}
        - results/curves/${item}: {cache: false}

  evaluate-lesions-recorded:
    foreach: ${segmenter_runs.recorded}
    do: *evaluate-lesions

  compare-segmenters:
    cmd: python -m bench stage compare-segmenters
    deps:
      - build/study.json
      - build/segmenter-runs
      - results/segmentations
      - results/lesions
      - results/audit
      - data/prepared
      - data/pooled
      - ${code}/stages/compare_segmenters.py
      - ${code}/stages/segmented.py
      - ${code}/stages/recorded.py
      - ${code}/stats
      - ${code}/results
      - ${code}/datasets
      - ${code}/lesions.py
    outs:
      - results/segmenters.json: {cache: false}

  plan:
    cmd: python -m bench stage plan
    deps:
      - build/study.json
      - data/prepared
      - data/pooled
      - custom
      - results/audit
      - results/segmentations
      - ${code}/stages/plan.py
      - ${code}/stages/lesion_features.py
      - ${code}/stages/recorded.py
      - ${code}/stages/jobs.py
      - ${code}/datasets
      - ${code}/imaging
      - ${code}/results
    outs:
      - build/runs: {cache: false}

  train:
    foreach: ${runs.live}
    do:
      cmd: python -m bench stage train ${item}
      deps:
        - build/runs/${item}/train.json
        - ${code}/stages/train.py
        - ${code}/stages/training_data.py
        - ${code}/stages/examples.py
        - ${code}/stages/lesion_features.py
        - ${code}/training/balance.py
        - ${code}/training/batches.py
        - ${code}/training/checkpoint.py
        - ${code}/training/cpu_gradients.py
        - ${code}/training/device.py
        - ${code}/training/grading.py
        - ${code}/training/loop.py
        - ${code}/training/losses.py
        - ${code}/training/optimisation.py
        - ${code}/training/provenance.py
        - ${code}/models/graders.py
        - ${code}/models/lesion_stage.py
        - ${code}/models/parts.py
        - ${code}/models/pretrained.py
        - ${code}/datasets/arrays.py
        - ${code}/datasets/decoding.py
        - ${code}/imaging/decode.py
        - ${code}/imaging/disc.py
        - ${code}/imaging/field_of_view.py
        - ${code}/imaging/preprocessing.py
        - ${code}/imaging/augmentation.py
        - ${code}/imaging/drawn_lesions.py
        - ${code}/imaging/spectrum.py
        - ${code}/imaging/traits.py
        - ${code}/stats/agreement.py
        - ${code}/stats/cameras.py
        - ${code}/stats/cut_points.py
        - ${code}/stats/decisions.py
        - ${code}/stats/inputs.py
        - ${code}/stats/ordinal.py
        - ${code}/results/documents.py
        - ${code}/results/record.py
        - ${code}/results/segmentations.py
        - ${code}/icdr.py
      outs:
        - models/${item}

  predict:
    foreach: ${runs.live}
    do:
      cmd: python -m bench stage predict ${item}
      deps:
        - build/runs/${item}/predict.json
        - models/${item}
        - ${code}/stages/predict.py
        - ${code}/stages/examples.py
        - ${code}/stages/lesion_features.py
        - ${code}/inference/grad_cam.py
        - ${code}/inference/grader.py
        - ${code}/training
        - ${code}/models
        - ${code}/datasets/arrays.py
        - ${code}/datasets/decoding.py
        - ${code}/imaging
        - ${code}/results
        - ${code}/stats/cut_points.py
        - ${code}/stats/decisions.py
        - ${code}/stats/inputs.py
        - ${code}/icdr.py
      outs:
        - results/predictions/${item}: {cache: false}

  evaluate:
    foreach: ${runs.live}
    do: &evaluate
      cmd: python -m bench stage evaluate ${item}
      deps:
        - build/runs/${item}/evaluate.json
        - results/predictions/${item}
        - results/audit
        - data/prepared
        - data/pooled
        - ${code}/stages/evaluate.py
        - ${code}/stages/graded.py
        - ${code}/stats
        - ${code}/results
        - ${code}/datasets/prepared.py
        - ${code}/tables
        - ${code}/icdr.py
      outs:
        - results/metrics/${item}: {cache: false}
        - results/curves/${item}: {cache: false}

  evaluate-recorded:
    foreach: ${runs.recorded}
    do: *evaluate

  compare:
    cmd: python -m bench stage compare
    deps:
      - build/study.json
      - results/predictions
      - results/audit
      - data/prepared
      - data/pooled
      - results/segmentations
      - ${code}/stages/compare.py
      - ${code}/stages/variant_results.py
      - ${code}/stages/cross_validation.py
      - ${code}/stages/graded.py
      - ${code}/stages/recorded.py
      - ${code}/stats
      - ${code}/results
      - ${code}/datasets/prepared.py
      - ${code}/tables
      - ${code}/icdr.py
    outs:
      - results/comparison.json: {cache: false}

  reproduce:
    foreach: ${reproductions}
    do:
      cmd: python -m bench stage reproduce ${key}
      deps:
        - build/study.json
        - results/predictions
        - results/audit
        - data/prepared
        - data/pooled
        - results/metrics
        - results/curves
        - results/lesions
        - ${code}/stages/reproduce.py
        - ${code}/stages/external_validation.py
        - ${code}/stages/hybrid_ensemble.py
        - ${code}/stages/graded.py
        - ${code}/papers
        - ${code}/stats
        - ${code}/results
        - ${code}/datasets
        - ${code}/imaging
        - ${code}/tables
        - ${code}/icdr.py
      outs:
        - results/reproductions/${key}.json: {cache: false}

  summarise:
    cmd: python -m bench stage summarise
    deps:
      - results/comparison.json
      - results/segmenters.json
      - ${code}/stages/summarise.py
      - ${code}/results
    metrics:
      - results/summary.json: {cache: false}

  site:
    cmd: python -m bench site
    deps:
      - results
      - data/prepared
      - ${code}/site
      - ${code}/site/templates
      - ${code}/stats/inputs.py
      - ${code}/tables
      - ${code}/results
      - ${code}/datasets
      - ${code}/imaging
      - ${code}/icdr.py
      - ${code}/lesions.py
    outs:
      - site: {cache: false}
