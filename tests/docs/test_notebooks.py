"""`make notebooks` runs them. Here is only what must hold of the files."""

import nbformat

from tests.support.paths import ROOT


def test_each_notebook_is_valid_listed_and_stored_without_outputs():
    paths = sorted((ROOT / "notebooks").glob("*.ipynb"))
    assert paths
    for path in paths:
        notebook = nbformat.read(path, as_version=4)
        nbformat.validate(notebook)
        assert not any(
            cell.get("outputs") or cell.get("execution_count") for cell in notebook.cells
        )
        assert f"notebooks/{path.name}" in (ROOT / "docs/playing.md").read_text(encoding="utf-8")
