import pytest

from bench.files import atomic, write_text


def test_an_interrupted_write_leaves_the_old_file_and_nothing_else(tmp_path):
    def interrupted():
        with atomic(tmp_path / "result") as partial:
            partial.write_text("ha")
            raise KeyboardInterrupt

    write_text(tmp_path / "result", "whole")
    with pytest.raises(KeyboardInterrupt):
        interrupted()
    assert [path.read_text() for path in tmp_path.iterdir()] == ["whole"]
