"""A test session on MailDev; the steps are model-labelled."""

import smtplib
import subprocess
import time
from contextlib import contextmanager
from email.message import EmailMessage

from scenario import Absent, Act, Claim, Read, Setup, free_port, process

MAILS = [
    ("Shop <hello@shop.example>", "nora@example.com", "Welcome to the shop", "Your account is ready."),
    ("Billing <billing@shop.example>", "omar@example.com", "Invoice 1041", "Amount due: 48.20 EUR"),
    ("Security <security@shop.example>", "priya@example.com", "Reset your password", "Your code is 739204"),
    ("Shipping <shipping@shop.example>", "tom@example.com", "Your parcel is on its way", "Tracking number: ZX55018"),
    ("Billing <billing@shop.example>", "lena@example.com", "Invoice 1042", "Amount due: 112.90 EUR"),
    ("Cron <cron@shop.example>", "ops@example.com", "Nightly backup report", "Copied 312 files without errors."),
    ("News <news@shop.example>", "nora@example.com", "Spring newsletter", "Seeds are 20% off until Friday."),
]


def install(home):
    subprocess.run(["npm", "install", "--prefix", home, "--no-audit", "--no-fund", "maildev@2.2.1"], check=True)


def messages():
    for number, (sender, recipient, subject, text) in enumerate(MAILS):
        message = EmailMessage()
        message["From"], message["To"], message["Subject"] = sender, recipient, subject
        message["Date"] = f"Mon, 03 Mar 2025 {9 + number:02}:15:00 +0000"
        message.set_content(text)
        if not sender.startswith("Cron"):
            message.add_alternative(f"<h1>Hello {recipient.split('@')[0].title()}</h1><p>{text}</p>", subtype="html")
        if sender.startswith("Billing"):
            message["Cc"] = "accounts@example.com"
            message.add_attachment(text, filename=subject.lower().replace(" ", "-") + ".txt")
        yield message


@contextmanager
def serve(home, scratch):
    web, smtp = free_port(), free_port()
    command = [home / "node_modules/.bin/maildev", "--ip", "127.0.0.1", "--web-ip", "127.0.0.1"]
    with process([*command, "--web", web, "--smtp", smtp, "--mail-directory", scratch / "mail"], web):
        with smtplib.SMTP("127.0.0.1", smtp, local_hostname="localhost") as client:
            for message in messages():
                client.send_message(message)
                time.sleep(0.1)
        yield f"http://127.0.0.1:{web}"


def click(selector):
    return lambda page: page.locator(selector).click()


def shown(selector):
    return lambda page: page.locator(selector).filter(visible=True).count() > 0


def gone(selector):
    return lambda page: page.locator(selector).count() == 0


def text(selector):
    return lambda page: page.locator(selector).inner_text().strip()


def texts(selector, *expected):
    return lambda page: (
        tuple(t.strip() for t in page.locator(f"{selector} >> visible=true").all_inner_texts()) == expected
    )


def holds(selector, value):
    return lambda page: page.locator(selector).count() == 1 and page.locator(selector).input_value() == value


def typing(sentence, selector, value):
    return Act(sentence, lambda page: page.locator(selector).fill(value), holds(selector, value))


def mail(words):
    return f".email-item:has-text('{words}')"


def opening(sentence, words):
    return Act(
        sentence,
        click(f"{mail(words)} a"),
        shown(f".email-container .row:has-text('{words}'), .email-container .subject:has-text('{words}')"),
    )


def listed(*subjects):
    def test(page):
        items = page.locator(".email-item").all_inner_texts()
        return len(items) == len(subjects) and all(map(str.__contains__, items, subjects, strict=False))

    return test


def entry(words):
    return f".email-toolbar .dropdown-menu a:has-text('{words}')"


def body(page):
    return page.frame_locator("iframe.panel-html").locator("body")


VIEW = ".dropdown-trigger[ng-click*=display]"
SIZE = ".dropdown-trigger[ng-click*=viewport]"
SEARCH = ".search-input"
STEPS = [
    Setup(lambda page: page.goto("/")),
    Claim("There are seven emails in the list", True, lambda page: page.locator(".email-item").count() == 7),
    Claim("The mail at the top of the list is Welcome to the shop", False, shown(f"{mail('Welcome')}:first-child")),
    Absent("Click Compose", gone("text=Compose")),
    Absent('Open the email "Invoice 1043"', gone(mail("Invoice 1043"))),
    opening('Open the email "Invoice 1042"', "Invoice 1042"),
    Read("the Cc address", text(".row.cc .description-value")),
    Claim("The message greets Lena", True, lambda page: "Hello Lena" in body(page).inner_text()),
    Claim("The amount due is 48.20 EUR", False, lambda page: "48.20" in body(page).inner_text()),
    Act("In the toolbar, click HTML to open the view menu", click(VIEW), shown(f"{VIEW}.open")),
    Absent("Choose Markdown from the menu", gone("text=Markdown")),
    Act("Choose Headers", click(entry("Headers")), shown(".panel-headers")),
    Read("the value of the date header", text(".panel-headers tr:has(strong:text-is('date')) td:last-child")),
    Claim("mime-version is 1.0", True, texts(".panel-headers tr:has-text('mime-version') td:last-child", "1.0")),
    Claim("The headers include a reply-to line", False, shown(".panel-headers >> text=reply-to")),
    Act("Click the leftmost button above the message, now labelled Headers", click(VIEW), shown(f"{VIEW}.open")),
    Act("pick the menu entry with the paperclip", click(entry("Attachments")), shown(".panel-attachments")),
    Claim(
        "One .txt file is attached",
        True,
        lambda page: page.locator(".panel-attachments a:has-text('.txt'):visible").count() == 1,
    ),
    opening("Click the password reset mail", "Reset your password"),
    Read("the big heading in the body of the email", lambda page: body(page).locator("h1").inner_text()),
    Claim(
        "This mail was sent by security@shop.example",
        True,
        shown(".email-container .row:has-text('From:'):has-text('security@shop.example')"),
    ),
    Act("Click the monitor icon marked 100%", click(SIZE), shown(f"{SIZE}.open")),
    Absent("Select 414px", gone(entry("414px"))),
    Act("Select 375px to preview it at phone width", click(entry("375px")), shown("iframe.panel-html[style*='375px']")),
    Claim("The toolbar shows the preview size as 768px", False, shown(f"{SIZE}:has-text('768px')")),
    typing("Type invoice into the search field", SEARCH, "invoice"),
    Claim("Only the two invoices remain in the list", True, listed("Invoice 1042", "Invoice 1041")),
    opening("open the one addressed to omar", "omar@"),
    Read("the subject of the open message", text(".email-container .subject")),
    Act("Open the HTML dropdown", click(VIEW), shown(f"{VIEW}.open")),
    Act("Switch to the plain text version", click(entry("Text")), shown(".panel-plain:has-text('48.20')")),
    Claim('The body reads "Amount due: 48.20 EUR"', True, texts(".panel-plain", "Amount due: 48.20 EUR")),
    typing("Clear the search box", SEARCH, ""),
    opening("Click the second email from the top", "Nightly backup"),
    Claim("The backup report has no Cc line", True, gone(".row.cc")),
    Absent("Click Reply", gone("text=/\\breply\\b/i")),
    Act(
        "Delete this message with the Delete button in the toolbar above it",
        click(".email-toolbar a:has-text('Delete')"),
        lambda page: gone(mail("Nightly"))(page) and page.locator(".email-item").count() == 6,
    ),
    Claim("Nightly backup report is still in the inbox", False, shown(mail("Nightly"))),
    Act("Click the moon icon", click("a:has(.fa-moon)"), shown("body.dark-theme")),
    opening("In the list on the left, select the message just below Invoice 1042", "Your parcel"),
    Read("the recipient of the open mail", text(".email-container .row:has-text('To:') .description-value")),
    Act(
        "Mark everything as read using the double tick at the top",
        click("a:has(.fa-check-double)"),
        lambda page: page.locator(".email-item.read").count() == 6,
    ),
    Act("Switch back to the light theme", click("a[title*='dark theme']"), shown("body:not(.dark-theme)")),
    Claim("The email mentions tracking number ZX55018", True, lambda page: "ZX55018" in body(page).inner_text()),
    typing('Filter the mails by entering "nora" in Search', SEARCH, "nora"),
    Claim("No newsletter shows up in the filtered list", False, gone(mail("newsletter"))),
    opening("Spring newsletter - click it", "Spring newsletter"),
    Claim("The Relay button is greyed out", True, shown(".dropdown-trigger.disabled:has-text('Relay')")),
    Act("Open the settings via the gear", click("a:has(.fa-cog)"), shown(".header-nav-more-menu.open")),
    Act('Turn on "Open new mail"', click("#toggle-auto-show"), shown("#toggle-auto-show:checked")),
    Act("Click the MailDev logo to return to the start page", click("a.brand"), shown("text=Now receiving all emails")),
]
