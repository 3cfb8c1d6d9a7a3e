"""A test session on TiddlyWiki; the steps are model-labelled."""

import json
import subprocess
from contextlib import contextmanager

from scenario import Absent, Act, Claim, Read, Setup, free_port, process

TIDDLERS = [
    ("$:/SiteTitle", "", "Kitchen Notebook"),
    ("$:/SiteSubtitle", "", "recipes and plans"),
    ("$:/DefaultTiddlers", "", "[[Weekly Menu]] [[Shopping List]]"),
    (
        "Weekly Menu",
        "Planning",
        "|!Day |!Dish |!Cook |!Minutes |\n|Monday |[[Lentil Soup]] |Ines |40 |\n"
        "|Tuesday |[[Mushroom Risotto]] |Oskar |35 |\n|Friday |[[Apple Crumble]] |Wanda |55 |",
    ),
    (
        "Shopping List",
        "Planning",
        '<$checkbox field="rice" checked="yes" unchecked="no"> Arborio rice</$checkbox><br>'
        '<$checkbox field="lentils" checked="yes" unchecked="no"> Red lentils</$checkbox><br>'
        '<$checkbox field="apples" checked="yes" unchecked="no"> Cooking apples</$checkbox>',
    ),
    ("Lentil Soup", "Recipe Vegan", "Serves 4.\n\n* 250 g red lentils\n* 2 carrots\n* 1 onion"),
    ("Mushroom Risotto", "Recipe", "Serves 2.\n\n* 180 g rice\n* 300 g mushrooms\n* 40 g parmesan"),
    ("Apple Crumble", "Recipe Dessert", "Bake at 190 degrees.\n\n* 6 apples\n* 120 g butter"),
    ("Old Pantry Notes", "Archive", "The flour is on the top shelf."),
]


def install(home):
    subprocess.run(["npm", "install", "--prefix", home, "--no-audit", "--no-fund", "tiddlywiki@5.4.1"], check=True)


@contextmanager
def serve(home, scratch):
    (scratch / "tiddlers").mkdir()
    info = {
        "plugins": ["tiddlywiki/tiddlyweb", "tiddlywiki/filesystem"],
        "themes": ["tiddlywiki/vanilla", "tiddlywiki/snowwhite"],
    }
    (scratch / "tiddlywiki.info").write_text(json.dumps(info))
    for day, (title, tags, text) in enumerate(TIDDLERS, 10):
        stamp = f"202403{day}120000000"
        head = f"title: {title}\ntags: {tags}\ncreated: {stamp}\nmodified: {stamp}"
        (scratch / "tiddlers" / f"{day}.tid").write_text(f"{head}\n\n{text}")
    port, program = free_port(), home / "node_modules" / "tiddlywiki" / "tiddlywiki.js"
    with process(["node", program, scratch, "--listen", "host=127.0.0.1", f"port={port}"], port):
        yield f"http://127.0.0.1:{port}"


DRAFT = "Draft of 'New Tiddler'"


def card(page, title):
    return page.locator(f'.tc-story-river > [data-tiddler-title="{title}"]')


def story(page):
    cards = page.locator(".tc-story-river > [data-tiddler-title]")
    return cards.evaluate_all("cards => cards.map(card => card.dataset.tiddlerTitle)")


def showing(*titles):
    return lambda page: story(page) == list(titles)


def control(title, name):
    """Clicks a button in the title bar of a tiddler, or in its menu."""
    return lambda page: card(page, title).locator(f"button[class*='Buttons%2F{name}']").first.click()


def tags(page, title):
    pills = card(page, title).locator(".tc-tags-wrapper .tc-tag-label, .tc-edit-tags .tc-tag-list-item")
    return sorted(text.strip() for text in pills.all_inner_texts())


def menu(page, day):
    cells = card(page, "Weekly Menu").locator("tr", has_text=day).locator("td").all_inner_texts()
    return dict(zip(["day", "dish", "cook", "minutes"], cells, strict=False))


def ticked(page):
    return [box.is_checked() for box in card(page, "Shopping List").get_by_role("checkbox").all()]


def search(page):
    return page.locator(".tc-sidebar-search input")


def setting(page, name):
    return card(page, "$:/ControlPanel").locator("tr", has_text=name).first


def popup(page):
    return page.locator(".tc-story-river .tc-drop-down:visible")


def no_text(words):
    return lambda page: page.get_by_text(words).count() == 0


def typing(sentence, box, text):
    return Act(sentence, lambda page: box(page).fill(text), lambda page: box(page).input_value() == text)


STEPS = [
    Setup(lambda page: page.goto("/")),
    Claim(
        'The wiki is called "Kitchen Notebook"',
        True,
        lambda page: page.inner_text(".tc-site-title") == "Kitchen Notebook",
    ),
    Read("the name of Tuesday's cook", lambda page: menu(page, "Tuesday")["cook"]),
    Claim("Friday's dish takes 35 minutes", False, lambda page: menu(page, "Friday")["minutes"] == "35"),
    Act(
        "Tick off the red lentils on the shopping list",
        lambda page: page.get_by_label("Red lentils").check(),
        lambda page: ticked(page) == [False, True, False],
    ),
    Absent('Check "Basmati rice"', no_text("Basmati")),
    Claim("Cooking apples is still unticked", True, lambda page: not ticked(page)[2]),
    Act(
        "Click the dish planned for Monday",
        lambda page: card(page, "Weekly Menu").get_by_role("link", name="Lentil Soup").click(),
        showing("Weekly Menu", "Lentil Soup", "Shopping List"),
    ),
    Claim(
        "Lentil Soup is tagged both Recipe and Vegan",
        True,
        lambda page: tags(page, "Lentil Soup") == ["Recipe", "Vegan"],
    ),
    Read(
        "the first ingredient of the lentil soup",
        lambda page: card(page, "Lentil Soup").locator("li").first.inner_text(),
    ),
    Act("Close the Shopping List tiddler", control("Shopping List", "close"), showing("Weekly Menu", "Lentil Soup")),
    Absent("Click the pencil icon on the Old Pantry Notes tiddler", no_text("Old Pantry Notes")),
    Act(
        "Click the down arrow to the right of the Lentil Soup heading",
        control("Lentil Soup", "more-tiddler-actions"),
        lambda page: card(page, "Lentil Soup").get_by_text("close others").is_visible(),
    ),
    Claim(
        "The menu has an option to clone the tiddler", True, lambda page: popup(page).get_by_text("clone").is_visible()
    ),
    Absent('Choose "print" from the menu', no_text("print")),
    Act('Pick "close others"', lambda page: popup(page).get_by_text("close others").click(), showing("Lentil Soup")),
    Claim("Weekly Menu is still open", False, lambda page: "Weekly Menu" in story(page)),
    Act(
        "Click the yellow Recipe tag",
        lambda page: card(page, "Lentil Soup").locator(".tc-tag-label", has_text="Recipe").click(),
        lambda page: popup(page).get_by_text("Mushroom Risotto").is_visible(),
    ),
    Act(
        "Select Apple Crumble in the dropdown",
        lambda page: popup(page).get_by_text("Apple Crumble").click(),
        showing("Lentil Soup", "Apple Crumble"),
    ),
    Claim(
        "The crumble is baked at 180 degrees",
        False,
        lambda page: "180 degrees" in card(page, "Apple Crumble").inner_text(),
    ),
    Act(
        "Create a new tiddler with the plus icon",
        lambda page: page.locator(".tc-page-controls button").first.click(),
        showing(DRAFT, "Lentil Soup", "Apple Crumble"),
    ),
    typing('Change the title to "Banana Bread"', lambda page: page.locator("input.tc-titlebar"), "Banana Bread"),
    typing(
        'Write "Mash three ripe bananas." in the main text area',
        lambda page: page.frame_locator("iframe.tc-edit-texteditor").locator("textarea"),
        "Mash three ripe bananas.",
    ),
    typing("Type Baking in the tag name box", lambda page: page.get_by_placeholder("tag name"), "Baking"),
    Act("Press Enter", lambda page: page.keyboard.press("Enter"), lambda page: tags(page, DRAFT) == ["Baking"]),
    Act(
        "From the list of suggested tags, choose Vegan",
        lambda page: page.locator(".tc-block-tags-dropdown").get_by_text("Vegan").click(),
        lambda page: tags(page, DRAFT) == ["Baking", "Vegan"],
    ),
    Absent("Click the H5 button in the editor toolbar", lambda page: page.locator(".tc-image-heading-5").count() == 0),
    typing("Enter 175 as the field value", lambda page: page.get_by_placeholder("field value"), "175"),
    typing('For the field name, type "oven"', lambda page: page.get_by_placeholder("field name"), "oven"),
    Act(
        "Click the add button next to the field value",
        lambda page: page.get_by_text("add", exact=True).last.click(),
        lambda page: page.locator("td.tc-edit-field-name", has_text="oven").count() == 1,
    ),
    Claim(
        "The draft now has an oven field set to 175",
        True,
        lambda page: page.locator("tr", has_text="oven:").locator("input").input_value() == "175",
    ),
    Act(
        "Save the tiddler by clicking the check mark",
        control(DRAFT, "save"),
        showing("Banana Bread", "Lentil Soup", "Apple Crumble"),
    ),
    Read(
        "the body text of Banana Bread",
        lambda page: card(page, "Banana Bread").locator(".tc-tiddler-body").inner_text().strip(),
    ),
    Claim("Banana Bread does not have the Vegan tag", False, lambda page: "Vegan" not in tags(page, "Banana Bread")),
    Claim(
        "Three tiddlers are listed on the sidebar's Open tab",
        True,
        lambda page: page.locator(".tc-sidebar-tab-open-item a").count() == 3,
    ),
    Act(
        "Edit Lentil Soup",
        control("Lentil Soup", "edit"),
        showing("Banana Bread", "Draft of 'Lentil Soup'", "Apple Crumble"),
    ),
    Act(
        "Discard the draft with the circled X",
        control("Draft of 'Lentil Soup'", "cancel"),
        showing("Banana Bread", "Lentil Soup", "Apple Crumble"),
    ),
    typing('Type "pantry" into the search box in the sidebar', search, "pantry"),
    Claim("The search finds just one match", True, lambda page: page.get_by_text("1 matches").is_visible()),
    Act(
        'Open Old Pantry Notes under "Title matches"',
        lambda page: page.locator(".tc-search-drop-down a").first.click(),
        showing("Old Pantry Notes", "Banana Bread", "Lentil Soup", "Apple Crumble"),
    ),
    Read("the tag on Old Pantry Notes", lambda page: tags(page, "Old Pantry Notes")[0]),
    Act(
        "Clear the search with the X beside it",
        lambda page: page.locator(".tc-sidebar-search button:has(.tc-image-close-button)").click(),
        lambda page: search(page).input_value() == "",
    ),
    Act("Close all the open tiddlers", lambda page: page.get_by_text("close all").click(), showing()),
    Act(
        "Click the gear icon",
        lambda page: page.locator(".tc-page-controls button:has(.tc-image-options-button)").click(),
        showing("$:/ControlPanel"),
    ),
    Read(
        "the TiddlyWiki version",
        lambda page: setting(page, "TiddlyWiki version").locator("td").last.inner_text().strip(),
    ),
    Claim(
        "No username for signing edits has been entered",
        True,
        lambda page: setting(page, "Username for signing").locator("input").input_value() == "",
    ),
    Read("the animation duration", lambda page: setting(page, "Animation duration").locator("input").input_value()),
    typing(
        'Set the subtitle to "what we cook at home"',
        lambda page: setting(page, "Subtitle").locator("input"),
        "what we cook at home",
    ),
    Claim(
        'The sidebar shows "what we cook at home" under the wiki title',
        True,
        lambda page: page.inner_text(".tc-site-subtitle") == "what we cook at home",
    ),
    Claim(
        "Appearance is the selected tab of the control panel",
        False,
        lambda page: page.locator("button.tc-tab-selected", has_text="Appearance").count() > 0,
    ),
    Absent("Go to the Security tab of the control panel", no_text("Security")),
    Act(
        "Switch the sidebar to Recent",
        lambda page: page.locator(".tc-sidebar-tabs button", has_text="Recent").click(),
        lambda page: page.locator(".tc-sidebar-tabs button.tc-tab-selected", has_text="Recent").count() == 1,
    ),
    Claim(
        "Banana Bread is at the top of the recent list",
        True,
        lambda page: page.locator(".tc-timeline a").first.inner_text().strip() == "Banana Bread",
    ),
    Claim(
        "Mushroom Risotto is listed under 17th March 2024",
        False,
        lambda page: (
            "Mushroom Risotto"
            in page.locator(".tc-timeline .tc-menu-list-item", has_text="17th March 2024").inner_text()
        ),
    ),
    Absent("Open Pumpkin Soup from the recent list", no_text("Pumpkin")),
    Act(
        "Hide the sidebar using the double arrow at the top right",
        lambda page: page.locator(".tc-topbar-right button").click(),
        lambda page: not page.locator(".tc-site-title").is_visible(),
    ),
]
