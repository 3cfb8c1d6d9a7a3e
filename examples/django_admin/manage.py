"""A small Django admin to test. `python manage.py PORT` serves a fresh copy of it on loopback.

SHOP_BUG=price makes it lose edits to prices, and SHOP_BUG=delete makes deleting do nothing.
"""

import os
import secrets
import sys
import tempfile

import django
from django.conf import settings
from django.core.management import call_command

PASSWORD = "correct-horse-42"

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        django_apps = ("admin", "auth", "contenttypes", "sessions", "messages", "staticfiles")
        context = (
            "template.context_processors.request",
            "contrib.auth.context_processors.auth",
            "contrib.messages.context_processors.messages",
        )
        settings.configure(
            DEBUG=True,
            SECRET_KEY=secrets.token_hex(),
            ROOT_URLCONF="shop.urls",
            STATIC_URL="/static/",
            DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": f"{folder}/shop.sqlite"}},
            DEFAULT_AUTO_FIELD="django.db.models.AutoField",
            PASSWORD_HASHERS=["django.contrib.auth.hashers.MD5PasswordHasher"],
            INSTALLED_APPS=["shop", *(f"django.contrib.{name}" for name in django_apps)],
            MIDDLEWARE=[
                "django.contrib.sessions.middleware.SessionMiddleware",
                "django.middleware.csrf.CsrfViewMiddleware",
                "django.contrib.auth.middleware.AuthenticationMiddleware",
                "django.contrib.messages.middleware.MessageMiddleware",
            ],
            TEMPLATES=[
                {
                    "BACKEND": "django.template.backends.django.DjangoTemplates",
                    "APP_DIRS": True,
                    "OPTIONS": {"context_processors": [f"django.{name}" for name in context]},
                }
            ],
            SHOP_BUG=os.environ.get("SHOP_BUG"),
        )
        django.setup()
        call_command("migrate", run_syncdb=True, verbosity=0)

        from django.contrib.auth.models import User
        from shop.models import Product

        User.objects.create_superuser("maria", password=PASSWORD)
        for name, price, department in [("Desk lamp", 24, "Office"), ("Teapot", 18, "Kitchen"), ("Rake", 12, "Garden")]:
            Product.objects.create(name=name, price=price, department=department, in_stock=True)
        call_command("runserver", f"127.0.0.1:{sys.argv[1]}", use_reloader=False)
