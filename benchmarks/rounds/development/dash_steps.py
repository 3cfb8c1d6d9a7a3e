"""A bike-hire dashboard built with Dash; the steps are model-labelled."""

import re
import subprocess
import sys
from contextlib import contextmanager

from scenario import Absent, Act, Claim, Read, Setup, free_port, process

APP = """
import sys
from dash import Dash, Input, Output, State, dash_table, dcc, html

KEYS = ["Station", "City", "Docks", "Trips", "Faults"]
ROWS = [dict(zip(KEYS, row)) for row in [
    ("Harbour Gate", "Oslo", 30, 1840, 3), ("Opera House", "Oslo", 24, 2210, 1), ("Botanic Garden", "Oslo", 12, 640, 0),
    ("Fish Market", "Bergen", 20, 1320, 5), ("University", "Bergen", 28, 1575, 2), ("Old Bridge", "Trondheim", 16, 910, 4),
    ("Cathedral", "Trondheim", 18, 1105, 0), ("Ferry Terminal", "Stavanger", 22, 780, 6),
    ("Stadium", "Stavanger", 10, 355, 1), ("Central Station", "Oslo", 40, 3120, 7)]]
CITIES = ["Oslo", "Bergen", "Trondheim", "Stavanger"]
BOX = {"background": "#f3f5f8", "padding": 14, "borderRadius": 8}


def field(label, control):
    return html.Div([html.Label(label, style={"fontWeight": 600}), control], style={"marginBottom": 18})


def card(title, id):
    return html.Div([html.Div(title), html.H2(id=id, style={"margin": 4})], style={**BOX, "flex": 1})


app = Dash(__name__, title="City bikes", update_title=None)
app.layout = html.Div(style={"fontFamily": "sans-serif"}, children=[
    html.H2("City bikes operations"),
    html.Div(style={"display": "flex", "gap": 20}, children=[
        html.Div(style={**BOX, "width": 290}, children=[
            field("Cities", dcc.Dropdown(CITIES, [], multi=True, id="cities", placeholder="All cities")),
            field("Metric", dcc.Dropdown(["Trips", "Docks", "Faults"], "Trips", id="metric", clearable=False)),
            field("Minimum docks", dcc.Slider(0, 40, 10, value=0, id="docks")),
            field("Chart type", dcc.RadioItems(["Bars", "Line"], "Bars", id="kind", inline=True)),
            field("Options", dcc.Checklist(["Only stations with faults", "Show values on chart"], [], id="options")),
            html.Button("Reset filters", id="reset")]),
        html.Div(style={"flex": 1}, children=[
            html.Div([card("Stations shown", "count"), card("Total trips", "trips"), card("Open faults", "faults")],
                     style={"display": "flex", "gap": 14, "marginBottom": 14}),
            dcc.Tabs(id="tabs", children=[
                dcc.Tab(label="Chart", children=dcc.Graph(id="chart", config={"displayModeBar": False})),
                dcc.Tab(label="Station list", children=html.Div(style={"paddingTop": 14}, children=[
                    dash_table.DataTable(id="table", columns=[
                        {"name": k, "id": k, "type": "text" if k in KEYS[:2] else "numeric"} for k in KEYS],
                        page_size=6, sort_action="native", filter_action="native", row_selectable="multi",
                        row_deletable=True),
                    html.P(id="picked")])),
                dcc.Tab(label="Report a fault", children=html.Div(style={"padding": 14, "width": 420}, children=[
                    field("Station", dcc.Dropdown([r["Station"] for r in ROWS], id="station")),
                    field("Bike number", html.Div(dcc.Input(id="bike", placeholder="e.g. B-1042"))),
                    field("Severity", dcc.RadioItems(["Low", "Medium", "High"], "Low", id="severity", inline=True)),
                    field("What is wrong?", dcc.Textarea(id="notes", style={"width": "100%"})),
                    html.Button("Send report", id="send"), html.P(id="result")]))])])])])


@app.callback(Output("count", "children"), Output("trips", "children"), Output("faults", "children"),
              Output("chart", "figure"), Output("table", "data"), Input("cities", "value"), Input("metric", "value"),
              Input("docks", "value"), Input("kind", "value"), Input("options", "value"))
def show(cities, metric, docks, kind, options):
    rows = [r for r in ROWS if r["City"] in (cities or CITIES) and r["Docks"] >= (docks or 0)
            and (r["Faults"] or "Only stations with faults" not in options)]
    trace = {"x": [r["Station"] for r in rows], "y": [r[metric] for r in rows],
             "type": "bar" if kind == "Bars" else "scatter"}
    if "Show values on chart" in options:
        trace |= {"text": trace["y"], "mode": "lines+markers+text"}
    figure = {"data": [trace], "layout": {"title": {"text": f"{metric} per station"}}}
    return len(rows), f"{sum(r['Trips'] for r in rows):,}", sum(r["Faults"] for r in rows), figure, rows


@app.callback(Output("cities", "value"), Output("docks", "value"), Output("options", "value"),
              Input("reset", "n_clicks"), prevent_initial_call=True)
def reset(_):
    return [], 0, []


@app.callback(Output("picked", "children"), Input("table", "selected_rows"))
def picked(rows):
    return f"{len(rows or [])} selected for inspection"


@app.callback(Output("result", "children"), Input("send", "n_clicks"), State("station", "value"),
              State("bike", "value"), State("severity", "value"), prevent_initial_call=True)
def send(_, station, bike, severity):
    if not station:
        return "Please choose a station first."
    return f"Ticket F-208 opened for bike {bike} at {station} ({severity} severity)."


app.run(host="127.0.0.1", port=int(sys.argv[1]))
"""


def install(home):
    subprocess.run([sys.executable, "-m", "venv", home / "venv"], check=True)
    subprocess.run([home / "venv/bin/pip", "install", "-q", "dash==4.0.0", "plotly==6.3.0"], check=True)


@contextmanager
def serve(home, scratch):
    port = free_port()
    (scratch / "app.py").write_text(APP)
    with process([home / "venv/bin/python", "app.py", port], port, cwd=scratch):
        yield f"http://127.0.0.1:{port}"


def click(selector):
    return lambda page: page.locator(selector).locator("visible=true").first.click()


def fill(selector, value):
    return lambda page: page.locator(selector).locator("visible=true").first.fill(value)


def shown(selector):
    return lambda page: page.locator(selector).locator("visible=true").count() > 0


def gone(selector):
    return lambda page: not shown(selector)(page)


def both(*tests):
    return lambda page: all(test(page) for test in tests)


def texts(page, selector):
    return [" ".join(each.split()) for each in page.locator(selector).locator("visible=true").all_inner_texts()]


def text(selector):
    return lambda page: page.locator(selector).locator("visible=true").first.inner_text().strip()


def lists(selector, *expected):
    return lambda page: texts(page, selector) == list(expected)


def contains(selector, value):
    return lambda page: (
        shown(selector)(page) and page.locator(selector).locator("visible=true").first.input_value() == value
    )


def nowhere(pattern):
    return lambda page: (
        not re.search(pattern, page.inner_text("body") + page.locator("body").aria_snapshot(), re.IGNORECASE)
    )


def option(label):
    return f'.dash-options-list-option:has-text("{label}")'


def ticked(label):
    return shown(option(label) + " input:checked")


def choose(dropdown, label):
    def replay(page):
        page.click(dropdown)
        page.click(f"{MENU} {option(label)}")

    return replay


def tab(label):
    return f'.tab:has-text("{label}")'


def row(station):
    return f'#table tr:has-text("{station}")'


def filter_by_city(page):
    page.fill(CITY_FILTER, "Trondheim")
    page.press(CITY_FILTER, "Enter")


def slide(page):
    box = page.locator('#docks :text-is("20")').first.bounding_box()
    thumb = page.get_by_role("slider").bounding_box()
    page.mouse.click(box["x"] + box["width"] / 2, thumb["y"] + thumb["height"] / 2)


MENU = ".dash-dropdown-content"
STATIONS = '#table td[data-dash-column="Station"]'
CITY_FILTER = '#table th.dash-filter[data-dash-column="City"] input[type="text"]'

STEPS = [
    Setup(lambda page: page.goto("/")),
    Setup(lambda page: page.wait_for_selector(".gtitle")),
    Read("the total trips figure", text("#trips")),
    Claim("10 stations are shown according to the first card", True, lists("#count", "10")),
    Claim('The chart is titled "Faults per station"', False, shown('.gtitle:text-is("Faults per station")')),
    Act("Open the Cities dropdown", click("#cities"), shown(f"{MENU} {option('Trondheim')}")),
    Absent("Tick Tromso in the list of cities", nowhere("Troms")),
    Act("tick Oslo", click(option("Oslo")), both(ticked("Oslo"), lists("#count", "4"))),
    Act(
        "Add Bergen to the selection as well",
        click(option("Bergen")),
        both(ticked("Bergen"), lists("#trips", "10,705")),
    ),
    Claim("Trondheim is not ticked", True, lambda page: not page.is_checked(option("Trondheim") + " input")),
    Act(
        "Press Escape to close the list",
        lambda page: page.keyboard.press("Escape"),
        both(gone(MENU), lists("#count", "6")),
    ),
    Claim("The Cities field says that 2 are selected", True, shown('#cities:has-text("2 selected")')),
    Read("number of open faults", text("#faults")),
    Act('Select "Docks" as the metric', choose("#metric", "Docks"), shown('.gtitle:text-is("Docks per station")')),
    Read("the title above the chart", lambda page: page.text_content(".gtitle")),
    Act(
        "switch the chart type to a line",
        click(option("Line")),
        both(ticked("Line"), shown("#chart .scatterlayer .trace")),
    ),
    Absent("Choose the Pie chart type", nowhere(r"\bpie\b")),
    Act(
        'Under Options, check "Only stations with faults"',
        click(option("Only stations")),
        both(ticked("Only stations"), lists("#count", "5")),
    ),
    Claim("Botanic Garden still appears on the chart's axis", False, shown('.xtick:has-text("Botanic Garden")')),
    Claim(
        "Show values on chart is unchecked", True, lambda page: not page.is_checked(option("Show values") + " input")
    ),
    Act("Set the minimum docks slider to 20", slide, shown('[role="slider"][aria-valuenow="20"]')),
    Act(
        "Clear the chosen cities with the little x in that field",
        click("#cities .dash-dropdown-clear"),
        both(shown('#cities:has-text("All cities")'), ticked("Only stations"), lists("#count", "6")),
    ),
    Act("Put all the filters back with the reset button", click("#reset"), lists("#count", "10")),
    Absent("Click Export CSV", nowhere("export|csv")),
    Act("Go to the Station list tab.", click(tab("Station list")), shown(row("Harbour Gate"))),
    Claim(
        "Fish Market is in Bergen and has 20 docks",
        True,
        both(
            lists(row("Fish Market") + ' [data-dash-column="City"]', "Bergen"),
            lists(row("Fish Market") + ' [data-dash-column="Docks"]', "20"),
        ),
    ),
    Claim("Opera House has 3 faults", False, lists(row("Opera House") + ' [data-dash-column="Faults"]', "3")),
    Read("the Trips value in the University row", text(row("University") + ' [data-dash-column="Trips"]')),
    Act(
        "Next page of the table",
        click("#table button.next-page"),
        lists(STATIONS, "Cathedral", "Ferry Terminal", "Stadium", "Central Station"),
    ),
    Act(
        "Remove Stadium using the × at the start of its row",
        click(row("Stadium") + " .dash-delete-cell"),
        lists(STATIONS, "Cathedral", "Ferry Terminal", "Central Station"),
    ),
    Claim("there is no Stadium row in the table", True, gone(row("Stadium"))),
    Act(
        "Use the pager under the table to get back to page 1",
        click("#table button.previous-page"),
        shown(row("Harbour Gate")),
    ),
    Act(
        "Click the sort arrows in the Docks column header",
        click('#table th[data-dash-column="Docks"] .column-header--sort'),
        lists('#table td[data-dash-column="Docks"]', "12", "16", "18", "20", "22", "24"),
    ),
    Claim(
        "The top row of the table is Botanic Garden", True, lambda page: texts(page, STATIONS)[0] == "Botanic Garden"
    ),
    Act(
        "mark Old Bridge for inspection by ticking its checkbox",
        click(row("Old Bridge") + " input"),
        both(
            lists('#table tr:has(input:checked) td[data-dash-column="Station"]', "Old Bridge"),
            lists("#picked", "1 selected for inspection"),
        ),
    ),
    Claim(
        'The line below the table reads "2 selected for inspection"',
        False,
        lists("#picked", "2 selected for inspection"),
    ),
    Act(
        "Type Trondheim in the filter cell below the City heading and press Enter",
        filter_by_city,
        lists(STATIONS, "Old Bridge", "Cathedral"),
    ),
    Claim(
        "Only Trondheim stations are listed in the table",
        True,
        lists('#table td[data-dash-column="City"]', "Trondheim", "Trondheim"),
    ),
    Absent("Sort the table by the Capacity column", nowhere("capacity")),
    Act("open the tab for reporting a fault", click(tab("Report a fault")), shown("#send")),
    Claim("Severity defaults to Medium", False, ticked("Medium")),
    Act("Click Send report with the form still empty", click("#send"), shown('#result:has-text("choose a station")')),
    Claim("I am told to pick a station first", True, shown('#result:has-text("choose a station first")')),
    Act("Click the empty Station dropdown in the form", click("#station"), shown(f"{MENU} {option('Opera House')}")),
    Act(
        "type 'ferry' in the dropdown's search box",
        fill(MENU + " input[placeholder]", "ferry"),
        lists(MENU + " .dash-options-list-option", "Ferry Terminal"),
    ),
    Act(
        "Pick Ferry Terminal",
        click(f"{MENU} {option('Ferry Terminal')}"),
        both(shown('#station:has-text("Ferry Terminal")'), gone(MENU)),
    ),
    Act(
        "Fill in B-2291 for the bike number",
        fill("input#bike, #bike input", "B-2291"),
        contains("input#bike, #bike input", "B-2291"),
    ),
    Act("Severity: High", click(option("High")), ticked("High")),
    Act(
        'Describe the problem as "Rear brake cable snapped" in the big text box',
        fill("textarea", "Rear brake cable snapped"),
        contains("textarea", "Rear brake cable snapped"),
    ),
    Absent('Click the "Save draft" button', nowhere("draft")),
    Act("Submit the report", click("#send"), shown('#result:has-text("B-2291 at Ferry Terminal (High")')),
    Read("the confirmation message under the Send report button", text("#result")),
    Claim("The confirmation does not mention Ferry Terminal", False, gone('#result:has-text("Ferry Terminal")')),
]
