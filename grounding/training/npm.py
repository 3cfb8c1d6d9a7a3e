"""Training material from npm: fonts, icon sets, stylesheets and templates."""

import shutil
import subprocess
import tarfile
import tempfile
from functools import cache
from pathlib import Path

from platformdirs import user_cache_path

from sic.grounding.errors import SicError

NPM_FOLDER = user_cache_path("sic") / "npm"


@cache
def versions() -> dict[str, str]:
    rows = Path(__file__).with_name("npm.txt").read_text().splitlines()
    return {name: version for name, version, _licence in map(str.split, rows)}


def names(prefix: str) -> list[str]:
    return [name.removeprefix(prefix) for name in versions() if name.startswith(prefix)]


def package(name: str) -> Path:
    """The package's folder, fetched on first use. None of its scripts run."""
    folder = NPM_FOLDER / name
    if not folder.exists():
        # On Windows it is npm.cmd, which a bare name does not find.
        if not (npm := shutil.which("npm")):
            raise SicError("no_npm", "Training needs npm to fetch fonts and icons. Install Node.js.")
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=NPM_FOLDER) as scratch:
            command = [npm, "pack", "--silent", f"{name}@{versions()[name]}"]
            subprocess.run(command, cwd=scratch, check=True, stdout=subprocess.DEVNULL)
            with tarfile.open(next(Path(scratch).glob("*.tgz"))) as archive:
                archive.extractall(scratch, filter="data")
            Path(scratch, "package").rename(folder)
    return folder


def font_files(family: str) -> list[Path]:
    files = package(f"@fontsource/{family}") / "files"
    faces = ("300-normal", "400-normal", "500-normal", "600-normal", "700-normal", "400-italic")
    paths = (files / f"{family}-latin-{face}.woff" for face in faces)
    return [path for path in paths if path.exists()]
