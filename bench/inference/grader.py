"""A trained grader: its answers, its Grad-CAM grids, and what it costs."""

import time
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import nn
from torch.utils.flop_counter import FlopCounterMode

from bench import layout
from bench.errors import InputError
from bench.imaging.preprocessing import output_size, over_frames
from bench.inference.grad_cam import any_retinopathy, given_grades, grad_cam
from bench.models.graders import GRADERS, Blueprint
from bench.models.lesion_stage import LesionStage
from bench.results.record import Cost, Record
from bench.stats.decisions import ROUNDING, decide
from bench.stats.inputs import Floats, Ints, Outputs
from bench.training.batches import to_device
from bench.training.checkpoint import load_into
from bench.training.device import describe_hardware, explaining_memory, place
from bench.training.grading import Examples, as_probabilities, infer, over_views
from bench.training.loop import Rows

_TIMED_BATCHES = 5


class TrainedGrader:
    def __init__(self, model: nn.Module, record: Record, device: torch.device) -> None:
        self.model = place(model, device).eval()
        self.device = device
        self._recipe = record.recipe
        self._thresholds = record.referral_threshold, record.lesion_stage_threshold
        self._cut_points = np.array(record.cut_points or ROUNDING)

    @classmethod
    def load(cls, folder: Path, record: Record, device: torch.device) -> "TrainedGrader":
        size = output_size(record.recipe.preprocessing)
        assert size is not None
        build = GRADERS.bind(record.recipe.model)
        if record.recipe.features.fit_on:
            model: nn.Module = LesionStage(build(Blueprint(size)), record.features)
        else:
            model = build(Blueprint(size, record.features))
        load_into(model, folder / layout.WEIGHTS_NAME)
        return cls(model, record, device)

    def grade(self, examples: Examples, title: str | None, rows: Rows | None = None) -> Outputs:
        logits = infer(self.model, examples, self.device, title, rows, self._recipe.views)
        if not logits.isfinite().all():
            raise InputError(
                "the model's outputs are not finite; train it again at a lower learning rate"
            )
        networks, stages = self._thresholds
        staged = examples.measured[slice(None) if rows is None else rows]
        staged &= isinstance(self.model, LesionStage)
        threshold = (
            networks if networks is None or stages is None else np.where(staged, stages, networks)
        )
        cut_points = np.where(staged[:, None], ROUNDING, self._cut_points)
        return decide(as_probabilities(logits), self._recipe.grade_by, threshold, cut_points)

    @explaining_memory()
    def heat(
        self,
        examples: Examples,
        photographs: Sequence[Path],
        rows: Rows,
        grades: Ints | None = None,
    ) -> Floats | None:
        """(rows, branches, height, width) over whole frames, or None if the run has no such map.

        The maps explain each row's grade, or without `grades` the evidence for any DR.
        """
        size, grids = examples.batch_size(self.device), []
        for at in range(0, len(rows), size):
            target = (
                any_retinopathy
                if grades is None
                else given_grades(to_device(grades[at : at + size], self.device))
            )
            grid = grad_cam(self.model, *examples.batch(rows[at : at + size], self.device), target)
            if grid is None:
                return None
            grids.append(grid.cpu().numpy())
        joined = np.concatenate(grids, dtype=np.float64)
        return over_frames(self._recipe.preprocessing, joined, [photographs[row] for row in rows])

    @torch.no_grad()
    @explaining_memory()
    def cost(self, examples: Examples) -> Cost:
        rows = np.arange(examples.batch_size(self.device)) % len(examples)
        batch = examples.batch(rows, self.device)
        with FlopCounterMode(display=False) as counter:
            over_views(self.model, *batch, self._recipe.views)
        seconds = []
        for _ in range(_TIMED_BATCHES):
            started = time.perf_counter()
            over_views(self.model, *batch, self._recipe.views).cpu()
            seconds.append(time.perf_counter() - started)
        return Cost(
            multiply_adds=counter.get_total_flops() // (2 * len(rows)),
            # The fastest, since other work on the machine only ever slows a batch.
            images_per_second=round(len(rows) / min(seconds), 1),
            hardware=describe_hardware(self.device),
        )
