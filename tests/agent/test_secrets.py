"""Random secrets go through typing, pages, failures, reports, the store and exports, and are found in none."""

import base64
import json
import os
import random
import re
import string
from urllib.parse import quote, quote_plus

import pytest
from rapidfuzz import fuzz
from support import sic, stored_images

from sic.agent import Agent, StepError

ECHO = """<form onsubmit='event.preventDefault(); show()'><p><label>Password <input id=p type=password></label>
<p><label>Notes <textarea id=n cols=16 rows=5></textarea></label> <label>Reference <input id=r></label>
<p><button>Send</button> <button type=button>Continue</button></form><p id=o style=width:420px></p><canvas id=c width=700 height=40></canvas>
<script>function show() { const v = p.value; o.innerText = `Got ${v}\\nLink ?key=${encodeURIComponent(v)}\\nJSON ${JSON.stringify(v)}`;
history.pushState(0, '', '?key=' + encodeURIComponent(v)); document.title = v;
const x = c.getContext('2d'); x.font = '16px sans-serif'; x.fillText(v, 9, 25) }</script>"""
FAILURES = [
    '"Got nothing" is visible',
    "click the Got link",
    'the Notes field has the value "other"',
    'the Reference field has the value "1"',
    'the URL ends with "/end"',
    'the title is "Home"',
]


def secret_of(rng):
    word = lambda: "".join(rng.choices(string.ascii_letters + string.digits, k=rng.randint(7, 11)))  # noqa: E731
    return word() + "".join(rng.choice([" ", "&", '"', "/", "+"]) + word() for _ in range(2))


@pytest.mark.parametrize("seed", [1, 2])
def test_no_secret_is_found_by_search_or_by_reading_pictures(site, tmp_path, grounder, seed):
    rng = random.Random(seed)
    secret, card, home = secret_of(rng), "".join(rng.choices(string.digits, k=16)), tmp_path / "home"
    start = f"open {site.add(ECHO)}\ntype {{key}} into Password\ntype {{key}} into Notes\ntype {card} into Reference\nclick Send\nclick Continue\n"
    (tmp_path / "suite").mkdir()
    for number, failure in enumerate(rng.sample(FAILURES, 4)):
        (tmp_path / f"suite/{number}.txt").write_text(start + failure)
    options = {"cwd": tmp_path, "env": os.environ | {"SIC_SECRET_KEY": secret, "SIC_HOME": str(home)}}
    ran = sic("run", "suite", "--junit", "junit.xml", "--timeout", 2500, **options)
    exported = sic("export", "exported", **options)
    assert (ran.returncode, exported.returncode) == (1, 0), ran.stderr + exported.stderr

    report = (tmp_path / "sic-report.html").read_text(encoding="utf-8")
    embedded = re.findall(r"data:image/\w+;base64,([\w+/=]+)", report)
    files = [path for path in tmp_path.rglob("*") if path.is_file() and path.parent.name != "suite"]
    texts = [ran.stdout, ran.stderr, *(path.read_bytes().decode("latin-1") for path in files)]
    forms = [secret, quote(secret), quote_plus(secret), json.dumps(secret)[1:-1], card, *re.findall(r"\w+", secret)]
    assert not [form for form in forms for text in texts if form in text]

    pictures = {*stored_images(home), *map(base64.b64decode, embedded)}
    read = [
        element.text for picture in pictures for element in grounder.screen(picture).elements if len(element.text) > 6
    ]
    assert embedded and any("Reference" in text for text in read)
    assert not [
        text for text in read for part in (card, *re.findall(r"\w+", secret)) if fuzz.partial_ratio(part, text) > 75
    ]


def test_a_short_password_does_not_give_itself_away_by_being_masked_inside_words(page, site):
    page.goto(site.add("<h1>Site administration</h1><p>Signed in as admin"))
    with pytest.raises(AssertionError) as failure:
        Agent(page, {"password": "admin"}).expect('"Site administrator" is visible', timeout=500)
    assert "Site administration" in str(failure.value)


def test_a_value_is_in_no_error_whatever_comes_before_it(page, site):
    page.goto(site.add("<button>Cancel</button>"))
    with pytest.raises(StepError) as failure:
        Agent(page).do("click Log in and change Password to hunter2", timeout=300)
    assert "hunter2" not in str(failure.value)


def test_a_field_that_is_filled_again_is_still_masked(page, site, grounder):
    again = site.add("<label>Username <input value=ocelot31></label> <button>Retry</button>")
    page.goto(site.add(f"<label>Username <input></label> <a href={again}>Continue</a>"))
    *_, last = Agent(page).do("type ocelot31 into Username, click Continue and click Retry")
    read = " ".join(element.text for element in grounder.screen(last.picture.masked()).elements)
    assert "Retry" in read and "ocelot" not in read


@pytest.mark.parametrize(
    "step", ["fill Password wiht hunter2abc", "log in with ann and hunter2abc", "tpye hunter2abc into Password"]
)
def test_a_slip_in_a_sentence_does_not_show_its_value(page, site, step):
    page.goto(site.add("<button>Cancel</button>"))
    agent = Agent(page)
    with pytest.raises(StepError) as failure:
        agent.do(step, timeout=100)
    assert "hunter2" not in str(failure.value)
    assert "log in" in step or "hunter2" not in agent.scrub(step)
