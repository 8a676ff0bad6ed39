"""`python -m tests.promises.storing NAME` adds a backup of a small fleet, as this release stores it."""

import os
import sys
import tempfile
from pathlib import Path

STORED = Path(__file__).with_name("stored")
KEY = "the same key in every installation"

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(GPUFLEET_DATA_DIR=folder, GPUFLEET_SECRET_KEY=KEY)
        from gpufleet.cli import main
        from gpufleet.runtime import database

        database.start()
        from tests.support.populated import populated

        if (target := STORED / f"{sys.argv[1]}.backup").exists():
            sys.exit(f"{target.name} is a released one, and must not change.")
        with populated(8):
            main(["backup", str(target)])
