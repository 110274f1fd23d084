"""The benchmark's files, for pyinfra."""

import os
from io import StringIO

from pyinfra import host
from pyinfra.operations import files

for number in range(1, int(os.environ["FILES"]) + 1):
    files.put(src=StringIO(f"text {number}"), dest=f"{host.data.folder}/{number}", mode="640", create_remote_dir=False)
