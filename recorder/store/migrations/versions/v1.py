"""Screenshots and records."""

import sqlalchemy as sa
from alembic import op

revision = "1"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "sic_screenshot",
        sa.Column("sha256", sa.String, primary_key=True),
        sa.Column("width", sa.Integer, nullable=False),
        sa.Column("height", sa.Integer, nullable=False),
        sa.Column("format", sa.String, nullable=False),
        sa.Column("size", sa.Integer, nullable=False, index=True),
        sa.Column("annotation", sa.String),
        sa.Column("data", sa.LargeBinary, nullable=False),
    )
    op.create_table(
        "sic_record",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("created", sa.DateTime(timezone=True), nullable=False),
        sa.Column("screenshot", sa.String, sa.ForeignKey("sic_screenshot.sha256"), nullable=False, index=True),
        sa.Column("instruction", sa.String, nullable=False),
        *(sa.Column(name, sa.Float) for name in ("x1", "y1", "x2", "y2")),
        *(sa.Column(name, sa.String) for name in ("category", "refusal", "method", "model")),
        sa.Column("confidence", sa.Float, nullable=False),
        sa.Column("status", sa.String, nullable=False),
        sa.Column("origin", sa.String, nullable=False),
        sa.Column("url", sa.String),
        sa.Column("site", sa.String, index=True),
        sa.Column("viewport_width", sa.Integer, nullable=False),
        sa.Column("viewport_height", sa.Integer, nullable=False),
        sa.Column("scale", sa.Float),
        sa.Column("repeat_key", sa.String, nullable=False, index=True),
        sa.Index("sic_record_by_doubt", "status", "confidence", "id"),
        sqlite_autoincrement=True,
    )
