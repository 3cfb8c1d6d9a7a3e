"""A project's settings: SIC_* variables first, then [tool.sic] in the nearest pyproject.toml."""

import tomllib
from pathlib import Path
from typing import Annotated, Literal

from platformdirs import user_data_path
from pydantic import BeforeValidator, Field, SecretStr, ValidationError
from pydantic_settings import BaseSettings, PydanticBaseSettingsSource, SettingsConfigDict

from sic.grounding.errors import SicError, first_problem

Method = Literal["direct", "ocr", "vlm"]
Coordinates = Literal["pixels", "resized", "thousandths", "fractions"]


def _entries(table: object) -> object:
    """A table of the project's file as pairs, so that settings stay hashable."""
    return tuple(table.items()) if isinstance(table, dict) else table


def project_file() -> Path | None:
    files = (folder / "pyproject.toml" for folder in (Path.cwd(), *Path.cwd().parents))
    return next((file for file in files if file.is_file()), None)


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="SIC_", env_ignore_empty=True, frozen=True)

    home: Path = Field(default_factory=lambda: user_data_path("sic"))
    method: Method = "direct"
    sight: Literal["both", "pixels"] = "both"
    names: Annotated[tuple[tuple[str, str], ...], BeforeValidator(_entries)] = ()
    steps: Annotated[tuple[tuple[str, tuple[str, ...]], ...], BeforeValidator(_entries)] = ()
    reveal_values: bool = False
    bundle: Path = Path(__file__).with_name("weights")
    encoder: Path | None = None
    ocr: Literal["rapidocr", "easyocr"] = "rapidocr"
    matcher: Literal["local", "llm"] = "local"
    llm_url: str | None = None
    llm_model: str = ""
    llm_key: SecretStr = SecretStr("none")
    llm_timeout: float = Field(default=30, gt=0)
    vlm_url: str | None = None
    vlm_model: str = ""
    vlm_key: SecretStr = SecretStr("none")
    vlm_coordinates: Coordinates | None = None
    vlm_max_pixels: int = Field(default=1280 * 28 * 28, ge=4 * 28 * 28)
    server: str | None = None
    token: SecretStr | None = None
    record: bool = True
    database: SecretStr | None = None
    quota_mb: float = Field(default=2000, gt=0)

    @classmethod
    def settings_customise_sources(
        cls,
        settings_cls: type[BaseSettings],
        init_settings: PydanticBaseSettingsSource,
        env_settings: PydanticBaseSettingsSource,
        dotenv_settings: PydanticBaseSettingsSource,
        file_secret_settings: PydanticBaseSettingsSource,
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        return env_settings, init_settings

    @classmethod
    def load(cls) -> Settings:
        path = project_file()
        try:
            project = tomllib.loads(path.read_text(encoding="utf-8-sig")) if path else {}
            values = project.get("tool", {}).get("sic", {})
            for name in ("home", "bundle", "encoder"):
                if path and name in values:
                    values[name] = path.parent / Path(str(values[name])).expanduser()
            return cls(**values)
        except tomllib.TOMLDecodeError as error:
            raise SicError("bad_setting", f"{path}: {error}") from None
        except ValidationError as error:
            raise SicError("bad_setting", f"Setting {first_problem(error)}") from None
