import pytest

from sic.agent import Agent


@pytest.fixture
def on(page, site):
    """Opens a page of this HTML, and returns an agent on it."""

    def opened(html, **options):
        page.goto(site.add(html))
        return Agent(page, **options)

    return opened
