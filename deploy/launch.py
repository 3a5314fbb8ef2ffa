"""Makes the checkout's .venv if it is missing or out of date, then runs its Python.

Usage: launch.py EXTRAS ARGUMENT...   It has only the standard library to work with.
"""

import fcntl
import hashlib
import os
import signal
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
VENV = ROOT / ".venv"
PYTHON = VENV / "bin" / "python"


def run(command: list, failure: str) -> None:
    if subprocess.run(command, stdout=sys.stderr).returncode:
        sys.exit(f"reunion: {failure} The cause is above.")


def install(extras: str) -> None:
    recipe = [(ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt")]
    digest = hashlib.sha256(b"".join([bytes(ROOT), *recipe])).hexdigest()
    stamp = VENV / f"installed-{extras or 'base'}"
    if PYTHON.exists() and stamp.exists() and stamp.read_text() == digest:
        return
    print("Installing Python packages into .venv. The first time takes a minute.", file=sys.stderr)
    ours = VENV / "lib" / "python{}.{}".format(*sys.version_info)  # not an older Python's
    if not (PYTHON.exists() and (VENV / "bin" / "pip").exists() and ours.exists()):
        run([sys.executable, "-m", "venv", "--clear", VENV], "Could not make .venv.")
    project = f"{ROOT}[{extras}]" if extras else ROOT
    pip = [PYTHON, "-m", "pip", "install", "-q", "-c", ROOT / "constraints.txt", "-e", project]
    run(pip, "Could not install the Python packages.")
    stamp.write_text(digest)
    (VENV / "installed-base").write_text(digest)


def main() -> None:
    if sys.version_info < (3, 15):  # noqa: UP036
        sys.exit(f"reunion: Python 3.15 or later is needed, and this is {sys.version.split()[0]}.")
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))  # so that pip is stopped too
    # A linked environment is another checkout's, and is that checkout's to change.
    if not VENV.is_symlink():
        with Path(__file__).open() as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            install(sys.argv[1])
    os.environ["PYTHONPATH"] = str(ROOT)
    os.execv(PYTHON, [str(PYTHON), "-P", *sys.argv[2:]])


if __name__ == "__main__":
    main()
