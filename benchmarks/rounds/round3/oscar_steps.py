"""A blind scenario on django-oscar's storefront and dashboard; the steps are model-labelled."""

import os
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager

from scenario import Absent, Act, Claim, Read, Setup, free_port, process

PINS = [
    "django-oscar==4.1",
    "Django==5.2.20",
    "django-haystack==3.4.0",
    "django-treebeard==4.7.1",
    "django-tables2==2.7.0",
    "sorl-thumbnail==12.11.0",
    "Whoosh==2.7.4",
]
SETTINGS = """
from pathlib import Path
import oscar
from oscar.defaults import *

HERE = Path(__file__).parent
DEBUG, SECRET_KEY, SITE_ID, USE_TZ, TIME_ZONE, LANGUAGE_CODE = True, "scenario-only", 1, True, "UTC", "en-gb"
ROOT_URLCONF = "urls"
INSTALLED_APPS = [*oscar.INSTALLED_APPS, "sorl.thumbnail"]
DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": HERE / "shop.db"}}
DEFAULT_AUTO_FIELD = "django.db.models.AutoField"
MIDDLEWARE = [
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "oscar.apps.basket.middleware.BasketMiddleware",
]
PROCESSORS = [
    "django.template.context_processors.request",
    "django.template.context_processors.i18n",
    "django.contrib.auth.context_processors.auth",
    "django.contrib.messages.context_processors.messages",
    "oscar.apps.search.context_processors.search_form",
    "oscar.apps.checkout.context_processors.checkout",
    "oscar.apps.communication.notifications.context_processors.notifications",
    "oscar.core.context_processors.metadata",
]
TEMPLATES = [{
    "BACKEND": "django.template.backends.django.DjangoTemplates",
    "DIRS": [HERE / "templates"],
    "APP_DIRS": True,
    "OPTIONS": {"context_processors": PROCESSORS},
}]
AUTHENTICATION_BACKENDS = ["oscar.apps.customer.auth_backends.EmailBackend"]
HAYSTACK_CONNECTIONS = {
    "default": {"ENGINE": "haystack.backends.whoosh_backend.WhooshEngine", "PATH": str(HERE / "index")}
}
EMAIL_BACKEND = "django.core.mail.backends.dummy.EmailBackend"
STATIC_URL, MEDIA_URL, MEDIA_ROOT, LOGIN_REDIRECT_URL = "/static/", "/media/", str(HERE / "media"), "/"
OSCAR_SHOP_NAME = "Corner Shop"
OSCAR_INITIAL_ORDER_STATUS = OSCAR_INITIAL_LINE_STATUS = "Pending"
OSCAR_ORDER_STATUS_PIPELINE = {
    "Pending": ("Being processed", "Cancelled"),
    "Being processed": ("Complete", "Cancelled"),
    "Complete": (),
    "Cancelled": (),
}
"""
URLS = """
from django.apps import apps
from django.conf import settings
from django.conf.urls.static import static
from django.urls import include, path

urlpatterns = [
    path("i18n/", include("django.conf.urls.i18n")),
    path("", include(apps.get_app_config("oscar").urls[0])),
    *static(settings.MEDIA_URL, document_root=settings.MEDIA_ROOT),
]
"""
# Takes jQuery from Oscar's own files, so that no page asks anything of another host.
BASE = """{% extends "oscar/base.html" %}{% load static %}
{% block cdn_scripts %}<script src="{% static 'oscar/js/jquery/jquery.min.js' %}"></script>{% endblock %}
"""
SEED = """
from decimal import Decimal
from django.contrib.auth.models import User
from oscar.apps.catalogue.categories import create_from_breadcrumbs
from oscar.apps.partner.strategy import Default
from oscar.test.factories import create_order
from PIL import Image

Country.objects.create(
    iso_3166_1_a2="GB", printable_name="United Kingdom", name="United Kingdom", is_shipping_country=True
)
Country.objects.create(iso_3166_1_a2="IE", printable_name="Ireland", name="Ireland", is_shipping_country=True)
User.objects.create_superuser("nora", "nora@example.com", "harbour-77")
partner = Partner.objects.create(name="Main warehouse")
goods = []
for number, (title, category, price, stock, colour) in enumerate([
    ("The Quiet Harbour", "Books > Fiction", "8.99", 14, "steelblue"),
    ("Winter Orchard", "Books > Fiction", "12.50", 6, "seagreen"),
    ("Bread at Home", "Books > Cookery", "18.00", 0, "tan"),
    ("Soups for Sundays", "Books > Cookery", "15.25", 9, "tomato"),
    ("Blue Enamel Mug", "Kitchen", "7.50", 30, "navy"),
    ("Red Enamel Mug", "Kitchen", "7.95", 21, "firebrick"),
    ("Cast Iron Teapot", "Kitchen", "34.00", 4, "dimgray"),
    ("Linen Apron", "Kitchen", "22.00", 11, "khaki"),
], 1):
    kind, _ = ProductClass.objects.get_or_create(name="Book" if "Books" in category else "Homeware")
    product = Product.objects.create(
        title=title, upc=f"50010{number}", product_class=kind, description="A favourite with our customers."
    )
    product.categories.add(create_from_breadcrumbs(category))
    StockRecord.objects.create(
        product=product, partner=partner, partner_sku=f"SKU-{number}", price=Decimal(price), num_in_stock=stock
    )
    Image.new("RGB", (300, 300), colour).save(f"media/{number}.jpg")
    ProductImage.objects.create(product=product, original=f"{number}.jpg")
    goods.append(product)
for number, (first, last, product, quantity, status) in enumerate([
    ("Alan", "Pike", 0, 2, "Complete"), ("Bea", "Moss", 7, 1, "Pending"), ("Carl", "Webb", 3, 3, "Pending")
], 90001):
    user = User.objects.create_user(first, f"{first.lower()}@example.com", first_name=first, last_name=last)
    basket = Basket.objects.create()
    basket.strategy = Default()
    basket.add_product(goods[product], quantity)
    create_order(number=number, basket=basket, user=user, status=status)
"""


def environment(site):
    return os.environ | {"DJANGO_SETTINGS_MODULE": "settings", "PYTHONPATH": str(site)}


def install(home):
    python, site = home / "venv/bin/python", home / "site"
    subprocess.run([sys.executable, "-m", "venv", home / "venv"], check=True)
    subprocess.run([python, "-m", "pip", "install", "-q", *PINS], check=True)
    shutil.rmtree(site, ignore_errors=True)
    (site / "templates/oscar").mkdir(parents=True)
    (site / "media").mkdir()
    for name, text in {"settings.py": SETTINGS, "urls.py": URLS, "templates/oscar/base.html": BASE}.items():
        (site / name).write_text(text)
    for command in [["migrate"], ["shell", "-c", SEED], ["rebuild_index", "--noinput"]]:
        subprocess.run([python, "-m", "django", *command, "-v", "0"], check=True, cwd=site, env=environment(site))


@contextmanager
def serve(home, scratch):
    port, site = free_port(), shutil.copytree(home / "site", scratch / "site")
    command = [home / "venv/bin/python", "-m", "django", "runserver", "--noreload", f"127.0.0.1:{port}"]
    with process(command, port, cwd=site, env=environment(site)):
        yield f"http://127.0.0.1:{port}"


def text(locator):
    return " ".join(locator.inner_text(timeout=3000).split())


def title(page):
    return text(page.locator("h1").first)


def control(scope, name):
    return scope.locator("a:visible, button:visible").filter(has_text=re.compile(rf"^\s*{name}\s*$"))


def card(page, name):
    return page.locator(".product_pod", has_text=name)


def line(page, name):
    return page.locator(".basket-items", has_text=name)


def row(page, name):
    return page.locator("tr:visible", has_text=name)


def cell(page, name, column):
    return text(row(page, name).first.locator("td, th").nth(column))


def message(page, words):
    return page.locator("#messages .alert", has_text=words).first.is_visible()


def ticked(page):
    return [box.input_value() for box in page.locator("table input:checked").all()]


def nowhere(words):
    return lambda page: not re.search(words, page.locator("body").text_content(), re.IGNORECASE)


def follow(sentence, name, heading, within="body"):
    return Act(sentence, lambda page: control(page.locator(within), name).click(), lambda page: title(page) == heading)


def enter(sentence, selector, value):
    return Act(
        sentence,
        lambda page: page.locator(selector).fill(value),
        lambda page: page.locator(selector).input_value() == value,
    )


def pick_status(page):
    page.locator("select[name=new_status] + .select2").click()
    page.locator(".select2-results__option", has_text="Being processed").click()


LOADED = Setup(lambda page: page.wait_for_load_state("networkidle"))

STEPS = [
    Setup(lambda page: page.goto("/")),
    Read("the price of Winter Orchard", lambda page: text(card(page, "Winter Orchard").locator(".price_color"))),
    Absent("Open the Poetry category", nowhere("Poetry")),
    follow("Narrow the list to Cookery using the links on the left", "Cookery", "Cookery", "aside"),
    Claim("Bread at Home is in stock", False, lambda page: "In stock" in text(card(page, "Bread at Home"))),
    Claim(
        "Soups for Sundays is cheaper than Bread at Home",
        True,
        lambda page: (
            "£15.25" in text(card(page, "Soups for Sundays")) and "£18.00" in text(card(page, "Bread at Home"))
        ),
    ),
    enter('Type "mug" into the search box', "input[name=q]:visible", "mug"),
    Act(
        "Press Enter to run the search",
        lambda page: page.keyboard.press("Enter"),
        lambda page: title(page) == 'Products matching "mug"',
    ),
    Claim("The search found two products", True, lambda page: page.locator(".product_pod").count() == 2),
    Absent("Add the Green Enamel Mug to the basket", nowhere("Green Enamel")),
    Act(
        "Add the red mug to the basket",
        lambda page: control(card(page, "Red Enamel Mug"), "Add to basket").click(),
        lambda page: message(page, "Red Enamel Mug has been added"),
    ),
    Claim(
        "A message confirms that Blue Enamel Mug was added to the basket",
        False,
        lambda page: message(page, "Blue Enamel Mug"),
    ),
    LOADED,
    Act(
        "Dismiss the green message with its ×",
        lambda page: page.locator(".alert-success .close").click(),
        lambda page: not message(page, "has been added") and message(page, "basket total is now"),
    ),
    Act(
        "Open the Browse store menu",
        lambda page: control(page, "Browse store").click(),
        lambda page: control(page, "Offers").is_visible(),
    ),
    follow("Pick Kitchen from the menu", "Kitchen", "Kitchen", ".dropdown-menu.show"),
    follow("Go to the teapot's product page", "Cast Iron Teapot", "Cast Iron Teapot", "article h3:has-text('Teapot')"),
    Claim("Only 4 teapots are available", True, lambda page: "(4 available)" in text(page.locator(".product_main"))),
    Absent("Click Buy now", nowhere("Buy now")),
    Act(
        "Put it in the basket",
        lambda page: control(page.locator(".product_main"), "Add to basket").click(),
        lambda page: message(page, "Cast Iron Teapot has been added"),
    ),
    Read(
        "the basket total in the page header", lambda page: re.search(r"£[\d.]+", text(page.locator(".basket-mini")))[0]
    ),
    follow("Click View basket at the top right", "View basket", "Basket", ".basket-mini"),
    LOADED,
    enter("Change the quantity of the mug to 3", ".basket-items:has-text('Red Enamel') input[type=number]", "3"),
    Act(
        "Click Update on the mug's line",
        lambda page: control(line(page, "Red Enamel Mug"), "Update").click(),
        lambda page: "£23.85" in text(line(page, "Red Enamel Mug")),
    ),
    Read("the order total", lambda page: cell(page, "Order total", 1)),
    Claim("Shipping is free", True, lambda page: cell(page, "Free shipping", 1) == "£0.00"),
    Act(
        "Remove the teapot from the basket",
        lambda page: control(line(page, "Teapot"), "Remove").click(),
        lambda page: line(page, "Teapot").count() == 0 and line(page, "Red Enamel Mug").count() == 1,
    ),
    Claim("The teapot is no longer among the items to buy", True, lambda page: line(page, "Teapot").count() == 0),
    Claim("The order total is £7.95", False, lambda page: cell(page, "Order total", 1) == "£7.95"),
    Act(
        "Follow the Login or register link",
        lambda page: control(page, "Login or register").click(),
        lambda page: page.locator("#login_form").is_visible(),
    ),
    enter("In the Log In form, enter nora@example.com as the email address", "#id_login-username", "nora@example.com"),
    enter('Fill in the login password with "harbour-77"', "#id_login-password", "harbour-77"),
    Absent('Tick "Remember me"', nowhere("Remember me")),
    Act(
        "Submit the login form",
        lambda page: control(page, "Log In").click(),
        lambda page: control(page, "Log ?out").is_visible(),
    ),
    Setup(lambda page: page.goto("/dashboard/")),
    Claim(
        "The dashboard welcomes nora@example.com",
        True,
        lambda page: "Welcome nora@example.com" in text(page.locator("body")),
    ),
    Act(
        "Expand Fulfilment in the navigation bar",
        lambda page: control(page, "Fulfilment").click(),
        lambda page: control(page, "Partners").is_visible(),
    ),
    follow("Choose Orders", "Orders", "Orders"),
    Read("the customer who placed order 90003", lambda page: cell(page, "90003", 5)),
    Claim("None of the orders is complete", False, lambda page: row(page, "Complete").count() == 0),
    Absent("Open order 90004", nowhere("90004")),
    LOADED,
    Act(
        "Tick the checkbox on Bea Moss's order",
        lambda page: row(page, "Bea Moss").get_by_role("checkbox").check(),
        lambda page: len(ticked(page)) == 1 and row(page, "Bea Moss").get_by_role("checkbox").is_checked(),
    ),
    Act(
        'Select "Being processed" as the new order status',
        pick_status,
        lambda page: page.locator("select[name=new_status]").input_value() == "Being processed",
    ),
    Act(
        "Press the Change status button",
        lambda page: control(page, "Change status").click(),
        lambda page: cell(page, "Bea Moss", 4) == "Being processed",
    ),
    Claim("Carl Webb's order is still pending", True, lambda page: cell(page, "Carl Webb", 4) == "Pending"),
    Act(
        "Click View in the row of order 90002",
        lambda page: control(row(page, "90002"), "View").click(),
        lambda page: title(page) == "Order #90002",
    ),
    Read("the customer's email address", lambda page: cell(page, "Bea Moss", 1)),
    Claim("The order is for two Linen Aprons", False, lambda page: cell(page, "Linen Apron", 3) == "2"),
    Claim(
        "Order information gives the status as Being processed",
        True,
        lambda page: "Being processed" in text(page.locator("table", has_text="Order information")),
    ),
    Absent("Switch to the Refunds tab", lambda page: control(page, "Refunds?").count() == 0),
    Setup(lambda page: page.goto("/dashboard/catalogue/")),
    Read("the UPC of the Cast Iron Teapot", lambda page: cell(page, "Cast Iron Teapot", 1)),
    Act(
        "Open the Actions dropdown for Red Enamel Mug",
        lambda page: control(row(page, "Red Enamel Mug"), "Actions").click(),
        lambda page: control(row(page, "Red Enamel Mug"), "Edit").is_visible(),
    ),
    follow("Click Edit", "Edit", "Red Enamel Mug"),
    LOADED,
    Act(
        "Go to the Stock and pricing section",
        lambda page: control(page, "Stock and pricing").click(),
        lambda page: page.locator("#id_stockrecords-0-price").is_visible(),
    ),
    Claim(
        "The Main warehouse has 12 in stock",
        False,
        lambda page: page.locator("#id_stockrecords-0-num_in_stock").input_value() == "12",
    ),
    enter("Set the price in the Main warehouse row to 6.50", "#id_stockrecords-0-price", "6.50"),
    Claim(
        "The Delete box is unticked for SKU-6",
        True,
        lambda page: not page.locator("#id_stockrecords-0-DELETE").is_checked(),
    ),
    Act(
        "Click the blue Save button",
        lambda page: control(page, "Save").click(),
        lambda page: title(page) == "Products" and message(page, "Red Enamel Mug"),
    ),
    Claim(
        "A success message says Red Enamel Mug was updated",
        True,
        lambda page: message(page, re.compile("Updated product .Red Enamel Mug")),
    ),
]
