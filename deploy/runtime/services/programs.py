"""The programs that Reunion runs for itself, fetched from conda-forge on first use."""

import asyncio
import fcntl
import os
import subprocess
import sys
from pathlib import Path

from deploy.runtime.installation import OperatorError, cache_directory
from deploy.runtime.terminal import stage

VERSIONS = {"postgresql": "18", "valkey-server": "9", "mailpit": "1"}
VERSIONS |= {"caddy": "2", "rclone": "1", "geckodriver": "0"}  # for tests alone


def program(package: str, name: str | None = None) -> Path:
    """The path of one of a package's executables."""
    prefix = cache_directory() / f"{package}-{VERSIONS[package]}"
    if not (prefix / "complete").exists():
        _download(package, prefix)
    return prefix / "bin" / (name or package)


def _download(package: str, prefix: Path) -> None:
    for directory in (prefix.parent, prefix):
        directory.mkdir(parents=True, exist_ok=True)
        directory.chmod(0o755)
    with (prefix / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if (prefix / "complete").exists():
            return
        command = [sys.executable, "-m", __name__, f"{package} {VERSIONS[package]}.*", str(prefix)]
        with stage(f"Downloading {package}, for this and every later run"):
            result = subprocess.run(
                command, capture_output=True, text=True, umask=0o022, cwd=Path(__file__).parents[3]
            )
        if result.returncode:
            cause = result.stderr.strip().rpartition("\n")[2]
            raise OperatorError(f"Could not download {package} from conda-forge: {cause}")
        (prefix / "complete").touch()


async def _install(spec: str, prefix: str) -> None:
    import rattler

    machine = rattler.VirtualPackage.detect()
    channel = os.environ.get("REUNION_CONDA_CHANNEL") or "conda-forge"  # or a mirror of it
    records = await rattler.solve([channel], [spec], virtual_packages=machine)
    await rattler.install(records, prefix, show_progress=False)


if __name__ == "__main__":
    # rattler's threads can abort the interpreter as it shuts down, so it gets a process of its
    # own, which skips that.
    try:
        asyncio.run(_install(*sys.argv[1:]))
    except Exception as error:
        print(*str(error).split(), file=sys.stderr, flush=True)
        os._exit(1)
    os._exit(0)
