"""What a release stored opens, whole, in this one."""

import subprocess
import sys

import pytest

from tests.operations.test_backups import contents, installation, run
from tests.promises.storing import STORED
from tests.support.deploying import ROOT


@pytest.mark.parametrize("backup", sorted(STORED.glob("*.backup")), ids=lambda path: path.stem)
def test_it_restores_with_every_row_and_every_page_opens(backup, tmp_path):
    product = installation(tmp_path).migrated()
    run(product, f"restore {backup} ; backup now")
    then, now = contents(backup), contents(tmp_path / "now")
    assert {table for table in then if len(now.get(table, ())) < len(then[table])} == set()

    opened = subprocess.run(
        [sys.executable, "-m", "tests.promises.opening"],
        env=product.env,
        cwd=ROOT,
        capture_output=True,
        text=True,
    )
    assert opened.returncode == 0, opened.stderr
    assert int(opened.stdout) > 150
