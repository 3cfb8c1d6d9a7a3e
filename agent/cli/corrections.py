"""sic corrections."""

from pathlib import Path
from typing import Annotated

import typer

app = typer.Typer()


@app.command()
def corrections(
    write: Annotated[bool, typer.Option("--write", help="Add them to the names in pyproject.toml.")] = False,
    site: Annotated[str | None, typer.Option(help="Only those of this host.")] = None,
    forget: Annotated[str | None, typer.Option(metavar="WORDS", help="Drop the correction of these words.")] = None,
) -> None:
    """List what was corrected in the side panel, or write it out as the project's own names."""
    from sic.agent.finding.corrections import Corrections
    from sic.grounding.errors import SicError
    from sic.grounding.settings import Settings, project_file

    kept = Corrections(Settings.load().home)
    if forget is not None:
        if not kept.of(forget):
            raise SicError("no_record", f'"{forget}" has no correction. `sic corrections` lists them.')
        kept.forget(forget)
    rows = [(host, *pair) for host, own in kept.all().items() if site in (None, host) for pair in own.items()]
    print("\n".join(f"{host or 'files'}: {said} -> {meant}" for host, said, meant in rows) or "There are none.")
    names = {said: meant for _, said, meant in rows}
    if write and any(names[said] != meant for _, said, meant in rows):
        raise SicError("bad_setting", "The same words mean different things on two sites. Choose one with --site.")
    if write and names:
        path = project_file() or Path("pyproject.toml")
        _add_names(path, names)
        print(f"Written to {path}, under [tool.sic.names].")


def _add_names(path: Path, names: dict[str, str]) -> None:
    import tomlkit

    project = tomlkit.parse(path.read_bytes().decode("utf-8-sig") if path.exists() else "")
    own = project.setdefault("tool", tomlkit.table(True)).setdefault("sic", tomlkit.table(True))
    own.setdefault("names", tomlkit.table()).update(names)
    path.write_bytes(tomlkit.dumps(project).encode())
