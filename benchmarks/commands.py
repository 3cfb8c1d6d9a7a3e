"""A whole test from a cold start, through pytest and `sic run`, beside pytest with locators.

python benchmarks/commands.py [RUNS]
"""

import inspect
import subprocess
import sys

import numpy as np
from common import SCRATCH, seconds
from locators import FORM, fill_form, table
from support import SIC, Site

STEPS = [
    "type Ada into Name",
    "type ada@example.com into Email",
    "choose Peru from Country",
    "check Newsletter",
    "click Save",
    '"Saved" is visible',
]


def main(runs):
    pytest = [sys.executable, "-m", "pytest", "-q"]
    commands = {
        "locators": [*pytest, "test_locators.py"],
        "pytest": [*pytest, "test_steps.py"],
        "sic run": [SIC, "run", "steps.txt"],
    }
    with Site() as site:
        for name, html in {"A form": FORM, "The form below 5,000 rows": table(5000) + FORM}.items():
            steps = [f"open {(url := site.add(html))}", *STEPS]
            (SCRATCH / "steps.txt").write_text("\n".join(steps))
            (SCRATCH / "test_steps.py").write_text(
                f"def test_it(sic):\n    for step in {steps!r}:\n        sic.do(step)"
            )
            (SCRATCH / "test_locators.py").write_text(
                f"from playwright.sync_api import expect\n{inspect.getsource(fill_form)}\ndef test_it(page):\n    page.goto({url!r})\n    fill_form(page)"
            )
            times = [
                [
                    seconds(subprocess.run, command, cwd=SCRATCH, check=True, capture_output=True)
                    for command in commands.values()
                ]
                for _ in range(runs)
            ]
            medians = np.median(times, axis=0)
            print(
                f"{name}: "
                + ", ".join(
                    f"{way} {took:.1f} s ({took / medians[0]:.1f}x)"
                    for way, took in zip(commands, medians, strict=True)
                )
            )


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 5)
