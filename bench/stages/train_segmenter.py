"""Train a segmenter's networks, choose its thresholds, and write its weights and its record."""

import torch

from bench import layout
from bench.console import say
from bench.datasets.masked_arrays import arrays_key, load_masked_images
from bench.inference.counting import count_images
from bench.inference.segmenter import TrainedSegmenter, build_networks
from bench.models.pretrained import pretrained_source
from bench.results.documents import write_document
from bench.results.record import NetworkTraining, SegmenterRecord
from bench.stages.jobs import TrainSegmenterJob, segmenter_job_path
from bench.stages.training_data import describe_data
from bench.stats.segmentation import best_threshold
from bench.training.checkpoint import Progress, checkpoint_path, copy_weights, save_weights
from bench.training.device import set_up_device
from bench.training.loop import best_epoch
from bench.training.provenance import provenance
from bench.training.segmentation import train_network


def run(name: str) -> None:
    job = TrainSegmenterJob.read(segmenter_job_path(name, "train"))
    recipe, folder = job.recipe, layout.MODELS / name
    device = set_up_device()
    networks = build_networks(recipe)
    origin = provenance(device)

    trainings = {}
    for network in recipe.networks:
        say(f"Training {name} ({network}) on {origin.device}")
        result = _train(name, job, network, device)
        networks[network].load_state_dict(result.best_weights)
        best = best_epoch(result.curve, recipe.select_by).number
        trainings[network] = NetworkTraining(best_epoch=best, curve=tuple(result.curve))
    save_weights(folder / layout.WEIGHTS_NAME, copy_weights(networks))

    held_out = job.cohort.index().only(job.held_out)
    counts = count_images(TrainedSegmenter(recipe, networks, device), held_out, job.cohort.masks())
    write_document(folder / f"{layout.HELD_OUT}.json", counts, job.synthetic)
    record = SegmenterRecord(
        run=name,
        seed=job.seed,
        synthetic=job.synthetic,
        recipe=recipe,
        pretrained_weights=pretrained_source(networks, recipe.model),
        parameters=sum(parameter.numel() for parameter in networks.parameters()),
        data=describe_data(job.cohort),
        provenance=origin,
        training_seconds=round(sum(x.seconds for y in trainings.values() for x in y.curve), 1),
        training_images=tuple(job.training),
        held_out_images=tuple(job.held_out),
        networks=trainings,
        thresholds={
            lesion: best_threshold(each, recipe.thresholds, recipe.threshold_by)
            for lesion, each in counts.lesions.items()
        },
    )
    record.write(folder / layout.RECORD_NAME)


def _train(name: str, job: TrainSegmenterJob, network: str, device: torch.device) -> Progress:
    recipe = job.recipe.networks[network]
    arrays = recipe.diameter, recipe.preprocessing
    images = load_masked_images(job.cohort.index(), job.cohort.masks(), *arrays)
    training, held_out = ([images[x] for x in names] for names in (job.training, job.held_out))
    checkpoint = checkpoint_path(name, job.model_dump(), network, arrays_key(*arrays))
    return train_network(recipe, training, held_out, job.seed, device, checkpoint)
