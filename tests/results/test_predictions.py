import numpy as np
import pytest

from bench.errors import InputError
from bench.results.predictions import read_predictions, write_predictions
from bench.stats.inputs import Outputs


def test_a_written_file_reads_back_with_its_names_and_tiny_probabilities(tmp_path):
    images = ["007", "train/IDRiD_001", "=1+1", "a, b", "'quoted", "-x", "scan.png", 'say "a"']
    probabilities = np.random.default_rng(0).dirichlet(np.full(5, 0.1), len(images))
    write_predictions(tmp_path / "p.csv", images, Outputs.complete(probabilities=probabilities))
    header, *rows = (tmp_path / "p.csv").read_text().splitlines()
    assert header == "image,predicted,refer,score,p0,p1,p2,p3,p4"
    assert not any(row.startswith(("=", "-")) for row in rows)

    outputs = read_predictions(tmp_path / "p.csv").answers_for(images[::-1], images).outputs
    assert outputs.probabilities == pytest.approx(probabilities[::-1], rel=2e-4, abs=0)
    assert (outputs.refer == (probabilities[::-1].argmax(1) >= 2)).all()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("image,predicted\na,0\nb,5\n", "row 3: '5' is not an ICDR grade"),
        ("image,predicted\na,\nb,2\n", "row 2: '' is no answer"),
        ("image,refer\na,0\nb,0.7\n", "row 3: '0.7' is not a decision"),
        ("image,score\na,nan\nb,1\n", "row 2: 'nan' is not a number"),
        (
            "image,p0,p1,p2,p3,p4\na,1.2,-0.2,0,0,0\nb,1,0,0,0,0\n",
            "row 2: '1.2' is not a probability",
        ),
        ("image,p0,p1,p2,p3,p4\na,1,0,0,0,0\nb,0.5,0.2,0,0,0\n", "row 3 adds up to 0.7"),
        ("image,p0,p1\na,0.5,0.5\nb,1,0\n", r"all five probabilities.*\n  p2"),
        ("image,comment\na,fine\nb,fine\n", "no column holds predictions"),
        ("image,predicted\na,0\n", r"have no prediction.*\n  b"),
        ("image,predicted\na,0\nb,0\nc,0\n", r"the labels lack.*\n  row 4: c"),
        ("image,predicted\na,0\nb,0\nb,1\n", "b is in rows 3, 4"),
    ],
)
def test_bad_predictions_name_their_rows(tmp_path, text, message):
    (tmp_path / "p.csv").write_text(text)
    with pytest.raises(InputError, match=message):
        read_predictions(tmp_path / "p.csv").answers_for(["a", "b"], ["a", "b"])
