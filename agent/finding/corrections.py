"""What users have said that their words mean on a site. It counts at once, with no training."""

from pathlib import Path
from urllib.parse import urlsplit

from pydantic import TypeAdapter, ValidationError

from sic.grounding.errors import SicError
from sic.grounding.language import lexicon
from sic.grounding.language.words import keys_of
from sic.recorder.store.home import private_file

FILE = "corrections.json"
Sites = dict[str, dict[str, str]]
_SITES = TypeAdapter(Sites)


def key_of(words: str) -> tuple[str, ...]:
    """Equal for words that differ only in case, articles and quotation marks."""
    return tuple(key for key in keys_of(words) if key not in lexicon.ARTICLES)


def site_of(url: str) -> str:
    return urlsplit(url).hostname or ""


class Corrections:
    def __init__(self, home: Path) -> None:
        self._path = home / FILE

    def all(self) -> Sites:
        """For each site, the phrase that each of the corrected words stands for."""
        try:
            return _SITES.validate_json(self._path.read_text(encoding="utf-8-sig") or "{}")
        except FileNotFoundError, NotADirectoryError:
            return {}
        except ValidationError, UnicodeError:
            raise SicError("bad_setting", f"{self._path} is damaged. Mend it, or delete it to start afresh.") from None

    def of(self, words: str) -> dict[str, str]:
        """The phrase that the words stand for, on each site that has one."""
        key = key_of(words)
        return {site: meant for site, own in self.all().items() for said, meant in own.items() if key_of(said) == key}

    def add(self, url: str, words: str, phrase: str) -> None:
        sites, site = self.all(), site_of(url)
        self._write(sites | {site: _without(sites.get(site, {}), words) | {words: phrase}})

    def forget(self, words: str) -> None:
        self._write({site: rest for site, own in self.all().items() if (rest := _without(own, words))})

    def _write(self, sites: Sites) -> None:
        draft = private_file(self._path.parent, f"{FILE}.new")
        draft.write_bytes(_SITES.dump_json(sites, indent=2))
        draft.replace(self._path)


def _without(names: dict[str, str], words: str) -> dict[str, str]:
    return {said: meant for said, meant in names.items() if key_of(said) != key_of(words)}
