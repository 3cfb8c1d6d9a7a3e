import re
from html.parser import HTMLParser

import pytest

FORM = """<title>Shop</title><h1>Sign up</h1>
<label>Name <input id=n></label><label>Password <input id=p type=password></label>
<label>Country <select id=c><option>Chile<option>Peru</select></label><label><input id=t type=checkbox> Newsletter</label>
<label>Notes <textarea id=o></textarea></label>
<button onclick='done.textContent = `Saved ${[n.value.length, p.value.length, c.value, t.checked, o.value.split("\\n").length].join(" ")}`'>Save</button>
<p id=done></p>
<table><caption>Orders</caption><tr><th>Item<th>Price<tr><td>Kettle<td>40<tr><td>Mug<td>6</table>
<p style='margin-top:3000px; padding:150px 0; background:#00f' id=far>Far below</p>"""


class Report(HTMLParser):
    """A report as a reader without scripts meets it."""

    def __init__(self, path):
        super().__init__()
        self.html, self.verdicts, self.texts, self.open = path.read_text(encoding="utf-8"), {}, {}, []
        self._pieces, self._name, self._section, self._is_name = [], None, None, False
        self.feed(self.html)
        self.text = " ".join("".join(self._pieces).split())
        self.pictures = re.findall(r"data:image/webp;base64,([^\"]+)", self.html)

    def handle_starttag(self, tag, attributes):
        attributes = dict(attributes)
        self._section = attributes["id"] if tag == "section" else self._section
        self._is_open = "open" in attributes if attributes.get("class") == "test" else getattr(self, "_is_open", False)
        self._is_name = attributes.get("class") == "name"

    def handle_endtag(self, tag):
        self._name = None if tag == "section" else self._name

    def handle_data(self, data):
        self._pieces.append(data)
        if self._is_name:
            self._is_name, self._name = False, data.rpartition("::")[2]
            self.verdicts[self._name], self.texts[self._name] = self._section, ""
            self.open += [self._name] * self._is_open
        elif self._name:
            self.texts[self._name] += data


@pytest.fixture
def read_report():
    return Report


@pytest.fixture
def form(site):
    return site.add(FORM)
