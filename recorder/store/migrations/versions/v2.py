"""A record keeps its first box and the keys that it was imported with. Sizes follow EXIF rotation."""

import sqlalchemy as sa
from alembic import op

from sic.grounding.images import open_image, upright_size

revision = "2"
down_revision = "1"


def upgrade() -> None:
    op.add_column("sic_record", sa.Column("first_box", sa.JSON))
    op.add_column("sic_record", sa.Column("extra", sa.JSON))
    run = op.get_bind().execute
    for sha256, *size in run(sa.text("SELECT sha256, width, height FROM sic_screenshot WHERE format != 'png'")).all():
        key = {"sha256": sha256}
        data = run(sa.text("SELECT data FROM sic_screenshot WHERE sha256 = :sha256"), key).scalar_one()
        if list(upright_size(open_image(data))) != size:
            run(sa.text("UPDATE sic_screenshot SET width = height, height = width WHERE sha256 = :sha256"), key)
            swap = "viewport_width = viewport_height, viewport_height = viewport_width"
            run(sa.text(f"UPDATE sic_record SET {swap} WHERE screenshot = :sha256"), key)
