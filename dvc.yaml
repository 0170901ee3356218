# One pipeline for every workspace: params.yaml says what it computes.
# `python -m bench` is drbench, taken from the checkout when there is one.
stages:
  validate:
    cmd: python -m bench stage validate
    deps:
      - ${code}/config
      - ${code}/stages/validate.py
      - ${code}/stages/jobs.py
    params:
      - params.yaml:
    outs:
      - build/study.json: {cache: false}
      - build/datasets: {cache: false}

  prepare:
    foreach: ${datasets}
    do:
      cmd: python -m bench stage prepare ${key}
      deps:
        - ${item.path}
        - build/datasets/${key}.json
        - ${code}/stages/prepare.py
        - ${code}/datasets
        - ${code}/imaging
        - ${code}/tables.py
        - ${code}/icdr.py
      outs:
        - data/prepared/${key}: {cache: false}

  plan:
    cmd: python -m bench stage plan
    deps:
      - build/study.json
      - data/prepared
      - ${code}/stages/plan.py
      - ${code}/stages/jobs.py
    outs:
      - build/runs: {cache: false}

  train:
    foreach: ${runs.live}
    do:
      cmd: python -m bench stage train ${item}
      deps:
        - build/runs/${item}/train.json
        - ${code}/stages/train.py
        - ${code}/training
        - ${code}/models
        - ${code}/imaging/decode.py
        - ${code}/imaging/field_of_view.py
        - ${code}/imaging/preprocessing.py
        - ${code}/imaging/augmentation.py
        - ${code}/stats/agreement.py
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
        - ${code}/results/predictions.py
      outs:
        - results/predictions/${item}: {cache: false}
