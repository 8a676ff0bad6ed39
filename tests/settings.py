"""The product's settings, kept away from the developer's own installation."""

import atexit
import os
import shutil
import tempfile

for _name in [name for name in os.environ if name.startswith("GPUFLEET_")]:
    del os.environ[_name]
os.environ["GPUFLEET_DATA_DIR"] = tempfile.mkdtemp(prefix="gpufleet-tests-")
atexit.register(shutil.rmtree, os.environ["GPUFLEET_DATA_DIR"], ignore_errors=True)

from gpufleet.settings import *  # noqa: E402, F403

# A file, not memory, so that threads share it under the same locking as in use.
DATABASES["default"]["TEST"] = {"NAME": DATA_DIR / "test.sqlite3"}  # noqa: F405
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
