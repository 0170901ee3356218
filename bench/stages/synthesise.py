"""Write one synthetic clinic, which prepare then reads like any dataset."""

from bench import layout
from bench.config.load import load_study
from bench.datasets.synthetic.clinic import write_clinic


def run(name: str) -> None:
    write_clinic(layout.SYNTHETIC / name, load_study().synthetic[name])
