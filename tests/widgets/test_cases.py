"""Pages on which tools like SIC have failed. Each case names the public report that it comes from."""

import json
from pathlib import Path

import pytest

from sic.agent import Agent


@pytest.mark.parametrize("folder", sorted(Path(__file__).with_name("cases").iterdir()), ids=lambda path: path.name)
def test_case(browser, libraries, folder):
    case = json.loads((folder / "case.json").read_text(encoding="utf-8"))
    with browser.new_context(**case.get("context", {})) as context:
        page = context.new_page()
        page.goto(f"{libraries}/cases/{folder.name}/page.html")
        agent = Agent(page, timeout=20_000)
        for step in case["steps"]:
            if "read" in step:
                assert agent.read(step["read"]) == step["should"]
            elif "do" in step:
                agent.do(step["do"])
            elif step["should"] == "pass":
                agent.expect(step["expect"])
            else:
                with pytest.raises(AssertionError):
                    agent.expect(step["expect"], timeout=3000)
        assert page.evaluate(case["truth"]), page.evaluate(case["state"])
