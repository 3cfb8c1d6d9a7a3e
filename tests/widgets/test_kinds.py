"""Each kind of widget on several libraries: it is set, and then both SIC and the page say what it holds."""

import pytest

from sic.agent import Agent, StepError

FILES = {
    "element": "vue/dist/vue.global.prod.js element-plus/dist/index.full.min.js element-plus/dist/index.css",
    "jquery": "jquery/dist/jquery.min.js jquery-ui-dist/jquery-ui.min.js jquery-ui-dist/jquery-ui.min.css",
    "tom": "tom-select/dist/js/tom-select.complete.min.js tom-select/dist/css/tom-select.css",
    "choices": "choices.js/public/assets/scripts/choices.min.js choices.js/public/assets/styles/choices.min.css",
    "noui": "nouislider/dist/nouislider.min.js nouislider/dist/nouislider.min.css",
    "flatpickr": "flatpickr/dist/flatpickr.min.js flatpickr/dist/flatpickr.min.css",
    "quill": "quill/dist/quill.js quill/dist/quill.snow.css",
    "mirror": "codemirror/lib/codemirror.js codemirror/lib/codemirror.css",
    "sortable": "sortablejs/Sortable.min.js",
    "tabulator": "tabulator-tables/dist/js/tabulator.min.js tabulator-tables/dist/css/tabulator.min.css",
    "ag": "ag-grid-community/dist/ag-grid-community.min.js",
}
COUNTRIES = "".join(f"<option>{name}" for name in ("Chile", "Kenya", "Nepal", "Peru", "Trinidad and Tobago"))
SELECT = f"<label for=s>Country</label><select id=s {{}}>{COUNTRIES}</select>"
DATE = "<label for=d>Arrival</label> <input id=d readonly>"
TASKS = "<style>li{padding:9px;margin:4px;border:1px solid;list-style:none}ul{min-height:160px;width:200px;padding:6px;background:#eee}</style><div style=display:flex;gap:30px><div><h2>To do</h2><ul id=a><li>Wash<li>Shop<li>Cook</ul></div><div><h2>Done</h2><ul id=b></ul></div></div>"
PARCELS = "Array.from({length: 120}, (_, n) => ({parcel: `P${100 + n}`, city: n == 97 ? 'Ghent' : 'Lyon', kilos: n}))"


def vue(template, data="{v: null}"):
    return f"<div id=app></div><script>vm = Vue.createApp({{template: `{template}`, data: () => ({data})}}).use(ElementPlus).mount('#app')</script>"


def item(label, control):
    return f'<el-form style="width:420px"><el-form-item label="{label}">{control}</el-form-item></el-form>'


OPTIONS = """<el-option v-for="c in ['Chile', 'Kenya', 'Nepal', 'Peru', 'Trinidad and Tobago']" :value=c />"""
ONE = 'choose Peru from Country. The Country dropdown shows "Peru"'
MANY = 'choose Kenya and Trinidad and Tobago from Country. The Country field contains "Kenya"'
BOTH = "Kenya,Trinidad and Tobago"
CHOSEN = "[...s.selectedOptions].map(o => o.text).join()"
SLIDE = "set Volume to 40. The Volume slider has the value 40"
PICK = "set Arrival to 22 May 2031. The Arrival field is not empty"
WRITE = 'type "if (a) { b }" into the Notes editor. The Notes editor contains "{ b }"'
CASES = {
    "dropdown, Element Plus": ("element", vue(item("Country", f"<el-select v-model=v filterable>{OPTIONS}</el-select>")), ONE, "vm.v", "Peru"),
    "dropdown, Tom Select": ("tom", SELECT.format("") + "<script>new TomSelect(s)</script>", ONE, "s.value", "Peru"),
    "dropdown, Choices": ("choices", SELECT.format("") + "<script>new Choices(s)</script>", ONE, "s.value", "Peru"),
    "dropdown, jQuery UI": ("jquery", SELECT.format("") + "<script>$(s).selectmenu()</script>", ONE, "s.value", "Peru"),
    "multiple, Element Plus": ("element", vue(item("Country", f"<el-select v-model=v multiple>{OPTIONS}</el-select>"), "{v: []}"), MANY, "vm.v.join()", BOTH),
    "multiple, Tom Select": ("tom", SELECT.format("multiple") + "<script>new TomSelect(s)</script>", MANY, CHOSEN, BOTH),
    "multiple, Choices": ("choices", SELECT.format("multiple") + "<script>new Choices(s)</script>", MANY, CHOSEN, BOTH),
    "slider, Element Plus": ("element", vue(item("Volume", "<el-slider v-model=v :step=5 />"), "{v: 10}"), SLIDE, "vm.v", 40),
    "slider, noUiSlider": ("noui", "<p>Volume</p><div id=r style=width:300px></div><script>noUiSlider.create(r, {start: 80, step: 5, range: {min: 0, max: 100}})</script>", SLIDE, "+r.noUiSlider.get()", 40),
    "slider, jQuery UI": ("jquery", "<p>Volume</p><div id=r style=width:300px></div><p id=o>0</p><script>$(r).slider({step: 5, slide: (_, ui) => { o.textContent = ui.value }})</script>", "set Volume to 40", "$(r).slider('value')", 40),
    "date, flatpickr": ("flatpickr", DATE + "<script>flatpickr(d, {defaultDate: '2031-03-01'})</script>", PICK, "d.value", "2031-05-22"),
    "date, jQuery UI": ("jquery", DATE + "<script>$(d).datepicker({defaultDate: '07/01/2031'})</script>", PICK, "d.value", "05/22/2031"),
    "date, Element Plus": ("element", vue(item("Arrival", '<el-date-picker v-model=v value-format="YYYY-MM-DD" :editable=false />'), "{v: '2031-02-03'}"), PICK, "vm.v", "2031-05-22"),
    "editor, Quill": ("quill", "<h2>Notes</h2><div id=e>Old</div><script>q = new Quill(e, {theme: 'snow'})</script>", WRITE, "q.getText().trim()", "if (a) { b }"),
    "editor, CodeMirror": ("mirror", "<label for=e>Notes</label><textarea id=e>Old</textarea><script>m = CodeMirror.fromTextArea(e, {lineNumbers: true})</script>", WRITE, "m.getValue()", "if (a) { b }"),
    "tabs, Element Plus": ("element", vue("<el-tabs v-model=v><el-tab-pane label=Stock name=a>Full</el-tab-pane><el-tab-pane label=Reviews name=b>None yet</el-tab-pane></el-tabs>", "{v: 'a'}"), "open the Reviews tab. The Reviews tab is selected. The Stock tab is not selected", "vm.v", "b"),
    "tabs, jQuery UI": ("jquery", "<div id=t><ul><li><a href=#a>Stock</a><li><a href=#b>Reviews</a></ul><p id=a>Full<p id=b>None yet</div><script>$(t).tabs()</script>", "open the Reviews tab. The Reviews tab is selected. The Stock tab is not selected", "$(t).tabs('option', 'active')", 1),
    "switch, Element Plus": ("element", vue(item("Dark mode", "<el-switch v-model=v />"), "{v: false}"), "turn on Dark mode, then turn on Dark mode. The Dark mode switch is on", "vm.v", True),
    "tree, Element Plus": ("element", vue('<el-tree :data=t @node-click="v = $event.label" />', "{v: '', t: [{label: 'Europe', children: [{label: 'Spain', children: [{label: 'Cadiz'}]}]}]}"), "expand Europe, expand Spain and click Cadiz. The Spain node is expanded", "vm.v", "Cadiz"),
    "menu, Element Plus": ("element", vue('<el-dropdown @command="v = $event"><el-button>Actions</el-button><template #dropdown><el-dropdown-menu><el-dropdown-item command=a>Archive</el-dropdown-item><el-dropdown-item command=d>Delete</el-dropdown-item></el-dropdown-menu></template></el-dropdown>'), "choose Delete from the Actions menu", "vm.v", "d"),
    "nested menu, jQuery UI": ("jquery", "<ul id=m style=width:150px><li><div>Open</div><li><div>Export</div><ul><li><div>PDF</div><li><div>CSV</div></ul></ul><script>$(m).menu({select: (_, ui) => { picked = ui.item.text() }})</script>", "hover over Export and click CSV", "picked", "CSV"),
    "board, Sortable": ("sortable", TASKS + "<script>for (const l of [a, b]) Sortable.create(l, {group: 'g'})</script>", "drag Shop to the Done column, then drag Cook above Wash", "a.innerText + '|' + b.innerText", "Cook\nWash|Shop"),
    "board, jQuery UI": ("jquery", TASKS + "<script>$('ul').sortable({connectWith: 'ul'})</script>", "drag Shop to the Done column, then drag Cook above Wash", "a.innerText + '|' + b.innerText", "Cook\nWash|Shop"),
}  # fmt: skip
COLUMNS = "['parcel', 'city', 'kilos'].map((field, at) => ({field, title: field[0].toUpperCase() + field.slice(1), frozen: !at, pinned: !at}))"
GRIDS = {
    "Tabulator": ("tabulator", f"<div id=g></div><script>new Tabulator(g, {{height: 300, data: {PARCELS}, columns: {COLUMNS}}})</script>"),
    "AG Grid": ("ag", f"<div id=g class=ag-theme-quartz style=height:400px></div><script>agGrid.createGrid(g, {{rowData: {PARCELS}, columnDefs: {COLUMNS}}})</script>"),
    "Element Plus": ("element", vue("<el-table :data=v height=300><el-table-column fixed prop=parcel label=Parcel /><el-table-column prop=city label=City /><el-table-column prop=kilos label=Kilos /></el-table>", f"{{v: {PARCELS}}}")),
}  # fmt: skip


@pytest.fixture
def using(page, site, libraries):
    def open_(library, html):
        urls = [f"{libraries}/node_modules/{name}" for name in FILES[library].split()]
        tags = (
            f"<script src={url}></script>" if url.endswith("js") else f"<link rel=stylesheet href={url}>"
            for url in urls
        )
        page.goto(site.add("".join(tags) + "<body>" + html, style="<!doctype html><meta charset=utf-8>"))
        return Agent(page, timeout=12_000)

    return open_


@pytest.mark.parametrize("name", CASES)
def test_it_is_set(using, page, name):
    library, html, steps, script, value = CASES[name]
    using(library, html).do(steps)
    assert page.evaluate(script) == value


@pytest.mark.parametrize("name", [name for name in CASES if name.startswith("dropdown")])
def test_a_missing_option_changes_nothing_and_leaves_no_filter(using, page, name):
    library, html, _, script, _ = CASES[name]
    agent, before = using(library, html), page.evaluate(script)
    with pytest.raises(StepError, match="not in the list"):
        agent.do("choose Narnia from Country", timeout=2500)
    assert page.evaluate(script) == before
    assert "Narnia" not in page.evaluate("[...document.querySelectorAll('input')].map(input => input.value)")


@pytest.mark.parametrize("name", GRIDS)
def test_a_grid_is_read_whole(using, name):
    agent = using(*GRIDS[name])
    assert agent.table() == [
        {"Parcel": f"P{100 + n}", "City": "Ghent" if n == 97 else "Lyon", "Kilos": str(n)} for n in range(120)
    ]
    assert agent.read("the City in the P197 row") == "Ghent"
