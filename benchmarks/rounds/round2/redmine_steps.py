"""A test session on Redmine; the steps are model-labelled."""

import os
import re
import shutil
import subprocess
from contextlib import contextmanager

from scenario import Absent, Act, Claim, Read, Setup, free_port, process

VERSION = "5.0.4-5+deb12u1"
SEED = """
Redmine::DefaultData::Loader.load("en")
Setting.gravatar_enabled = "0"
Setting.notified_events = []
Setting.login_required = "1"
people = [%w[mlopez Maria Lopez], %w[tbecker Tom Becker], %w[pnair Priya Nair]].map do |login, first, last|
  User.new(firstname: first, lastname: last, mail: "#{login}@example.test", language: "en").tap do |user|
    user.login, user.password = login, "harbour-2024"
    user.save!
  end
end
maria, tom, priya = people
shop, = [["Web Shop", "shop"], ["Mobile App", "mobile"], ["Warehouse", "warehouse"]].map do |name, id|
  Project.create!(name: name, identifier: id, description: "Work on the #{name.downcase}.").tap do |project|
    people.each do |user|
      Member.create!(project: project, user: user, roles: [Role.find_by!(name: user == maria ? "Manager" : "Developer")])
    end
  end
end
%w[Checkout Catalogue Accounts].each { |name| IssueCategory.create!(project: shop, name: name) }
versions = ["1.0", "1.1"].map { |name| Version.create!(project: shop, name: name) }
[
  ["Bug", "Cart total ignores discount", "In Progress", "High", tom, 30],
  ["Feature", "Add wish list", "New", "Normal", priya, 0],
  ["Bug", "Login fails with long password", "New", "Urgent", maria, 0],
  ["Support", "Export orders for accounting", "Feedback", "Low", tom, 50],
  ["Feature", "Gift cards", "New", "Low", nil, 0],
  ["Bug", "Thumbnails are blurry", "Resolved", "Normal", priya, 90],
  ["Bug", "Typo in footer", "Closed", "Low", maria, 100],
  ["Feature", "Filter products by colour", "In Progress", "Normal", maria, 60],
].each_with_index do |(tracker, subject, status, priority, user, done), index|
  Issue.create!(
    project: shop.reload, author: tom, tracker: Tracker.find_by!(name: tracker), subject: subject, assigned_to: user,
    status: IssueStatus.find_by!(name: status), priority: IssuePriority.find_by!(name: priority), done_ratio: done,
    description: "Reported by customer support.", estimated_hours: 2 + index, fixed_version: versions[index % 2]
  )
end
"""


def environment(database):
    return os.environ | {"RAILS_ENV": "production", "DATABASE_URL": f"sqlite3:{database}"}


def root():
    """Where Debian's package put the application."""
    files = subprocess.check_output(["dpkg", "-L", "redmine"], text=True).splitlines()
    return next(name.removesuffix("/config.ru") for name in files if name.endswith("/redmine/config.ru"))


def install(home):
    apt = ["apt-get", "-o", "DPkg::Lock::Timeout=600"]
    packages = [f"redmine={VERSION}", f"redmine-sqlite={VERSION}", "ruby-webrick=1.8.1-1"]
    subprocess.run([*apt, "update"], check=True)
    subprocess.run(
        [*apt, "install", "-y", "--no-install-recommends", *packages],
        env=os.environ | {"DEBIAN_FRONTEND": "noninteractive"},
        check=True,
    )
    (home / "seed.db").unlink(missing_ok=True)
    (home / "seed.rb").write_text(SEED)
    env = environment(home / "seed.db") | {"SCHEMA": str(home / "schema.rb")}
    for command in (["db:migrate"], ["runner", home / "seed.rb"]):
        subprocess.run(["ruby", "bin/rails", *command], cwd=root(), env=env, stdout=subprocess.DEVNULL, check=True)


@contextmanager
def serve(home, scratch):
    port = free_port()
    shutil.copy(home / "seed.db", scratch / "redmine.db")
    script = (
        'require "webrick"; require "./config/environment"; require "rack/handler/webrick"; '
        f'Rack::Handler::WEBrick.run(Rails.application, Host: "127.0.0.1", Port: {port})'
    )
    with process(["ruby", "-e", script], port, cwd=root(), env=environment(scratch / "redmine.db")):
        yield f"http://127.0.0.1:{port}"


def click(selector):
    return lambda page: page.locator(selector).first.click()


def shown(selector):
    return lambda page: page.locator(selector).locator("visible=true").count() > 0


def nowhere(pattern):
    return lambda page: not re.search(pattern, page.locator("body").text_content(), re.IGNORECASE)


def at(path):
    return lambda page: page.url.split("?")[0].endswith(path)


def text(selector):
    return lambda page: page.locator(selector).inner_text().strip()


def texts(page, selector):
    return [found.strip() for found in page.locator(selector).all_text_contents()]


def says(selector, *expected):
    return lambda page: texts(page, selector) == list(expected)


def typed(sentence, selector, value):
    return Act(
        sentence,
        lambda page: page.fill(selector, value),
        lambda page: page.locator(selector).evaluate_all("all => all.map(field => field.value)") == [value],
    )


def chosen(sentence, selector, label):
    return Act(
        sentence, lambda page: page.select_option(selector, label=label), says(f"{selector} option:checked", label)
    )


SUBJECTS = "table.issues td.subject"
STEPS = [
    Setup(lambda page: page.goto("/login")),
    typed("Enter mlopez as the login name", "#username", "mlopez"),
    typed('Type "harbour-2024" in the password box', "#password", "harbour-2024"),
    Absent('Tick "Stay logged in"', lambda page: page.locator("input[type=checkbox]").count() == 0),
    Act("Press the Login button", click("#login-submit"), says("#loggedas a", "mlopez")),
    Act("Go to Projects in the top bar", click("#top-menu a.projects"), at("/projects")),
    Claim(
        "Mobile App, Warehouse and Web Shop are all listed",
        True,
        says("#projects-index a.project", "Mobile App", "Warehouse", "Web Shop"),
    ),
    Absent("Click Administration in the top bar", nowhere("administration")),
    Act("Open the Web Shop project", click("#projects-index a:text-is('Web Shop')"), at("/projects/shop")),
    Read("the name of the project's manager", text(".members p:has-text('Manager') a")),
    Read("the total number of bugs in the Issue tracking table", text("tr:has(a:text-is('Bug')) td:last-child")),
    Claim(
        "Tom Becker is one of the developers", True, shown(".members p:has-text('Developer'):has-text('Tom Becker')")
    ),
    Claim("Issue tracking shows one closed feature", False, says("tr:has(a:text-is('Feature')) td:nth-child(3)", "1")),
    Act("Switch to the Issues tab", click("#main-menu a.issues"), lambda page: page.url.endswith("/shop/issues")),
    Claim("The list has 7 issues", True, lambda page: len(texts(page, SUBJECTS)) == 7),
    Read("the status of the issue about blurry thumbnails", text("#issue-6 td.status")),
    Claim('"Add wish list" is assigned to Tom Becker', False, says("#issue-2 td.assigned_to", "Tom Becker")),
    Absent("Sort the list by clicking the Due date column heading", lambda page: not shown("th:has-text('Due')")(page)),
    Act("Sort the issues by priority", click("th a:text-is('Priority')"), says("th a.sort", "Priority")),
    Claim(
        '"Login fails with long password" is now at the top of the list',
        True,
        lambda page: texts(page, SUBJECTS)[:1] == ["Login fails with long password"],
    ),
    Act(
        "Tick the checkbox of the Gift cards issue",
        click("#issue-5 input"),
        says("tr:has(input[name='ids[]']:checked) td.id", "5"),
    ),
    Act(
        'Click the three dots at the end of the "Gift cards" row',
        click("#issue-5 .js-contextmenu"),
        shown("#context-menu a[href$='/issues/5/edit']"),
    ),
    Claim(
        "The pop-up menu has no option to delete the issue",
        False,
        lambda page: not shown("#context-menu .icon-del")(page),
    ),
    Act(
        "Hover over Assignee in the pop-up menu",
        lambda page: page.hover("#context-menu a.submenu:text-is('Assignee')"),
        shown("#context-menu li.folder:has(> a:text-is('Assignee')) ul"),
    ),
    Act(
        "Pick Priya Nair from the submenu",
        click("#context-menu a[href*='assigned_to_id']:text-is('Priya Nair')"),
        says("#issue-5 td.assigned_to", "Priya Nair"),
    ),
    Claim(
        "Every issue in the list has an assignee",
        True,
        lambda page: list(map(bool, texts(page, "td.assigned_to"))) == [True] * 7,
    ),
    chosen('Change the Status filter from "open" to "any"', "#operators_status_id", "any"),
    Act(
        'Choose Tracker in the "Add filter" dropdown',
        lambda page: page.select_option("#add_filter_select", label="Tracker"),
        shown("#tr_tracker_id"),
    ),
    Act("Apply the filters", click("#query_form a.icon-checked"), says("td.tracker", *["Bug"] * 4)),
    Claim("No closed issue appears in the results", False, lambda page: "Closed" not in texts(page, "td.status")),
    Read("the subject of issue 7", text("#issue-7 td.subject")),
    Absent('Open the issue "Typo in header"', nowhere("typo in header")),
    Act("Start a new issue", click("#content a.new-issue"), at("/issues/new")),
    Act(
        "Click Create without filling anything in", click("#issue-form input[name=commit]"), shown("#errorExplanation")
    ),
    Claim(
        "An error says that the subject can't be blank", True, says("#errorExplanation li", "Subject cannot be blank")
    ),
    typed('Fill in the subject with "Payment page times out"', "#issue_subject", "Payment page times out"),
    typed('Write "Seen twice on Monday" in the description', "#issue_description", "Seen twice on Monday"),
    chosen("Set the priority to High", "#issue_priority_id", "High"),
    Absent("Select Major in the Severity dropdown", nowhere("severity")),
    Act(
        "Under Watchers, check Priya Nair",
        lambda page: page.get_by_label("Priya Nair").check(),
        says("#watchers_inputs label:has(input:checked)", "Priya Nair"),
    ),
    Claim("The Private box is ticked", False, shown("#issue_is_private:checked")),
    Act(
        "Click the green plus next to Category",
        click("a[title='New category']"),
        shown(".ui-dialog-title:text-is('New category')"),
    ),
    typed('Name the new category "Payments"', "#issue_category_name", "Payments"),
    Act(
        "Click Create in the dialog",
        click("#ajax-modal input[type=submit]"),
        says("#issue_category_id option:checked", "Payments"),
    ),
    Claim("Payments is selected as the category", True, says("#issue_category_id option:checked", "Payments")),
    Act("Submit the issue with the Create button", click("#issue-form input[name=commit]"), at("/issues/9")),
    Read("the message in the green banner", text("#flash_notice")),
    Claim(
        "The issue is a bug with High priority",
        True,
        lambda page: says("#content h2", "Bug #9")(page) and says(".priority .value", "High")(page),
    ),
    Claim("The issue was added by Priya Nair", False, says("p.author a.user", "Priya Nair")),
    Absent("Remove Tom Becker from the watchers", lambda page: texts(page, "#watchers a.user") == ["Priya Nair"]),
    Act(
        "Click the bin icon beside Priya Nair in the sidebar",
        click("#watchers a.delete"),
        says("#watchers h3", "Watchers (0)"),
    ),
    Claim("Nobody is watching the issue any more", True, says("#watchers h3", "Watchers (0)")),
    Act("Click Log time above the issue", click("#content a.icon-time-add"), at("/issues/9/time_entries/new")),
    Claim("Hours is marked as a required field", True, shown("label[for=time_entry_hours] .required")),
    typed("Put 1.5 in Hours", "#time_entry_hours", "1.5"),
    chosen("Select Development as the activity", "#time_entry_activity_id", "Development"),
    Act(
        "Save the time entry with Create",
        click("input[name=commit]"),
        lambda page: at("/issues/9")(page) and shown(".spent-time .value")(page),
    ),
    Read("the time spent on the issue", text(".spent-time .value")),
    Claim("The issue is 10% done", False, says(".progress .percent", "10%")),
    Act("Log out", click("a.logout"), shown("#account a.login")),
    Claim("The login form is displayed again", True, shown("#login-form")),
]
