import pytest

from sic.recorder.harvest.chromium import chosen_chromium

UBUNTU_STUB = """#!/bin/sh
if ! [ -x /snap/bin/chromium ]; then
    echo "Command '$0' requires the chromium snap to be installed." >&2
    exit 1
fi
exec /snap/bin/chromium "$@"
"""


@pytest.fixture
def install(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv("SIC_CHROMIUM", raising=False)

    def installed(name, script="#!/bin/sh\n"):
        (tmp_path / name).write_text(script)
        (tmp_path / name).chmod(0o755)
        return tmp_path / name

    return installed


def test_ubuntus_snap_hides_no_other_browser(install, tmp_path):
    install("chromium-browser", UBUNTU_STUB)
    (tmp_path / "chromium").symlink_to(install("snap"))
    assert chosen_chromium() is None
    chrome = install("google-chrome")
    assert chosen_chromium() == str(chrome)
