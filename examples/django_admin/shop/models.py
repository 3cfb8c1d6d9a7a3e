from django.db import models


class Product(models.Model):
    name = models.CharField(max_length=80)
    price = models.DecimalField(max_digits=8, decimal_places=2)
    department = models.CharField(max_length=20, choices=[(name, name) for name in ("Garden", "Kitchen", "Office")])
    in_stock = models.BooleanField(default=False)
    notes = models.TextField(blank=True)

    def __str__(self) -> str:
        return self.name
