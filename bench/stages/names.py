"""The stages that dvc.yaml calls, and what each needs of a machine. Importing this is quick."""

import importlib
from enum import StrEnum

SBATCH_VARIABLE = "DRBENCH_SBATCH"  # set for the stages of `drbench run --slurm`


class Stage(StrEnum):
    VALIDATE = "validate"
    SYNTHESISE = "synthesise"
    PREPARE = "prepare"
    POOL = "pool"
    AUDIT = "audit"
    PLAN_SEGMENTERS = "plan-segmenters"
    TRAIN_SEGMENTER = "train-segmenter"
    SEGMENT = "segment"
    EVALUATE_LESIONS = "evaluate-lesions"
    COMPARE_SEGMENTERS = "compare-segmenters"
    PLAN = "plan"
    TRAIN = "train"
    PREDICT = "predict"
    EVALUATE = "evaluate"
    COMPARE = "compare"
    REPRODUCE = "reproduce"
    SUMMARISE = "summarise"

    def run(self, item: str | None) -> None:
        importlib.import_module(f"bench.stages.{self.name.lower()}").run(*filter(None, [item]))


RUN_NETWORKS = {Stage.TRAIN_SEGMENTER, Stage.SEGMENT, Stage.TRAIN, Stage.PREDICT}
READ_WHOLE_DATASETS = {Stage.PREPARE, Stage.POOL, Stage.AUDIT}
