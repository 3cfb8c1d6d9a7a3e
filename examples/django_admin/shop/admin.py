from django.conf import settings
from django.contrib import admin

from shop.models import Product


@admin.register(Product)
class ProductAdmin(admin.ModelAdmin):
    list_display = ("name", "price", "department", "in_stock")
    list_filter = ("department",)
    search_fields = ("name",)

    def save_model(self, request, obj, form, change):
        if change and settings.SHOP_BUG == "price":
            obj.price = form.initial["price"]
        obj.save()

    def delete_model(self, request, obj):
        if settings.SHOP_BUG != "delete":
            obj.delete()
