"""Installs packages from conda-forge into a folder, on a machine that has no conda client. Needs py-rattler.

usage: conda_install.py FOLDER [--alone] PACKAGE...

With --alone, what the packages depend on is left out.
"""

import asyncio
import os
import sys

from rattler import MatchSpec, VirtualPackage, install, solve


async def main(folder: str, packages: list[str]) -> None:
    wanted = [package for package in packages if package != "--alone"]
    records = await solve(["conda-forge"], wanted, virtual_packages=VirtualPackage.detect())
    if "--alone" in packages:
        records = [record for record in records if any(MatchSpec(package).matches(record) for package in wanted)]
    await install(records, target_prefix=folder, show_progress=False)


asyncio.run(main(sys.argv[1], sys.argv[2:]))
# rattler's threads can crash the interpreter while it shuts down.
os._exit(0)
