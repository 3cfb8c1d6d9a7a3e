"""What repeats what, and that a person's verdict outlasts whatever a machine adds."""

import json

import pytest
from support import plain_png, stored, stored_images

from sic.grounding.datasets.annotated import AnnotatedScreen, Item
from sic.grounding.settings import Settings
from sic.recorder.exports import export
from sic.recorder.store.records import Capture, Store, known
from sic.recorder.store.tables import Record, Status

URL, SIZE = "http://shop.test/cart", (200, 100)
SAVE, CANCEL, ELSEWHERE = (10, 10, 50, 30), (60, 10, 100, 30), (100, 50, 200, 100)
SCREEN = AnnotatedScreen(
    source="t", size=SIZE, scale=1, items=[Item(category="button", box=box) for box in (SAVE, CANCEL)]
)
VERDICTS = {
    "redrawn": ((Status.CORRECTED, ELSEWHERE), [("click Save", list(ELSEWHERE))]),
    "absent": ((Status.CORRECTED, None), [("click Save", None)]),
    "reworded": ((Status.CORRECTED, None, "click Keep"), [("click Keep", list(SAVE))]),
    "rejected": ((Status.REJECTED,), []),
}


def shot(night=0):
    return Capture(plain_png(night), "agent", URL)


def answer(status=Status.PREDICTED, box=SAVE, refusal=None):
    return Record(instruction="click Save", status=status, method="direct", refusal=refusal).with_box(box)


def harvest(store, night=0, labels=(("click Save", SAVE), ("click Cancel", CANCEL))):
    records = [known(words, box, "button", Status.HARVESTED) for words, box in labels]
    store.add(Capture(plain_png(night), "harvest", URL, annotation=SCREEN), records)
    return [record.id for record in records]


def exported(store, folder, predictions=True):
    export(store, folder / "out", "jsonl", predictions)
    rows = [json.loads(line) for file in folder.glob("out/*.jsonl") for line in file.read_text().splitlines()]
    return [(row["instruction"], row["bbox"]) for row in rows if row["instruction"] != "click Cancel"]


def test_refusals_on_two_screenshots_of_a_page_are_corrected_apart(store, home):
    ann, bob, ann_again = (store.add_prediction(shot(n), answer(box=None, refusal="absent")) for n in (1, 2, 1))
    store.judge(ann, Status.CORRECTED, SAVE)
    store.judge(bob, Status.CORRECTED, CANCEL)
    assert ann == ann_again == store.add_prediction(shot(1), answer(box=None, refusal="absent"))
    assert [record.bbox for record in stored(home)] == [SAVE, CANCEL]
    assert stored_images(home) == [plain_png(1), plain_png(2)]


@pytest.mark.parametrize("status", [Status.PREDICTED, Status.VERIFIED])
@pytest.mark.parametrize(("verdict", "expected"), VERDICTS.values(), ids=VERDICTS)
def test_a_rerun_does_not_bring_back_what_was_overruled(store, home, tmp_path, status, verdict, expected):
    id_ = store.add_prediction(shot(), answer(status))
    store.judge(id_, *verdict)
    assert [store.add_prediction(shot(night), answer(status)) for night in (0, 1)] == [id_, id_]
    assert store.knows(URL, SIZE, "click Save", SAVE) == id_
    assert (exported(store, tmp_path), len(stored(home))) == (expected, 1)


@pytest.mark.parametrize(("verdict", "expected"), VERDICTS.values(), ids=VERDICTS)
def test_harvesting_again_does_not_either(store, tmp_path, verdict, expected):
    store.judge(harvest(store)[0], *verdict)
    harvest(store)
    harvest(store, night=1)
    assert exported(store, tmp_path) == expected
    assert "Exported 1 screens. Left out 1" in export(store, tmp_path / "yolo", "yolo")


def test_a_verdict_overrules_a_label_from_another_source(store, tmp_path):
    harvest(store)
    store.judge(store.add_prediction(shot(), answer()), Status.CORRECTED, ELSEWHERE)
    assert exported(store, tmp_path) == [("click Save", list(ELSEWHERE))]


def test_a_verified_step_is_trusted_and_a_nightly_run_adds_nothing(store, home, tmp_path):
    assert store.knows(URL, SIZE, "click Save", SAVE) is None
    id_ = store.add_prediction(shot(), answer())
    assert {store.add_prediction(shot(night), answer(Status.VERIFIED)) for night in range(3)} == {id_}
    assert store.add_prediction(shot(), answer()) == id_
    assert (exported(store, tmp_path, predictions=False), len(stored_images(home))) == ([("click Save", list(SAVE))], 1)
    assert store.knows("http://shop.test:8001/cart?night=2", SIZE, "click Save", (10, 10, 51, 30)) == id_
    others = [
        (None, SIZE, "click Save", SAVE),
        (f"{URL}/2", SIZE, "click Save", SAVE),
        (URL, (400, 200), "click Save", SAVE),
        (URL, SIZE, "click Cancel", SAVE),
        (URL, SIZE, "click Save", CANCEL),
    ]
    assert [store.knows(*step) for step in others] == [None] * 5


def test_the_quota_stops_verified_steps(home):
    store = Store(Settings(quota_mb=0.0001))
    assert [store.add_prediction(shot(), answer(Status.VERIFIED, box)) for box in (SAVE, CANCEL)] == [1, None]


def test_a_confirmed_ambiguity_is_not_an_absent_target(store, tmp_path):
    for night, refusal in enumerate(["ambiguous", "absent"]):
        store.judge(store.add_prediction(shot(night), answer(box=None, refusal=refusal)), Status.CONFIRMED)
    assert "Exported 1 records. Left out 1 ambiguous" in export(store, tmp_path / "out", "jsonl")
    assert [path.read_bytes() for path in tmp_path.glob("out/images/*")] == [plain_png(1)]


@pytest.mark.parametrize(
    ("verdicts", "centres"),
    [
        ([(Status.CORRECTED, ELSEWHERE)], [150, 80]),
        ([(Status.CORRECTED, CANCEL)], [30, 80]),
        ([(Status.REJECTED,)], [30, 80]),
        ([(Status.REJECTED,), (Status.REJECTED,)], [80]),
        ([(Status.CORRECTED, None), (Status.REJECTED,)], [80]),
    ],
)
def test_yolo_follows_review(store, tmp_path, verdicts, centres):
    ids = harvest(store, labels=[("click Save", SAVE), ("press Save", SAVE), ("click Cancel", CANCEL)])
    for id_, verdict in zip(ids, verdicts, strict=False):
        store.judge(id_, *verdict)
    export(store, tmp_path / "out", "yolo")
    (labels,) = tmp_path.glob("out/labels/train/*")
    assert [round(float(line.split()[1]) * SIZE[0]) for line in labels.read_text().splitlines()] == centres
    assert "val: images/train" in (tmp_path / "out/data.yaml").read_text()


@pytest.mark.parametrize("first", range(0, 20, 2))
def test_two_screens_give_yolo_a_train_and_a_val(store, tmp_path, first):
    for night in (first, first + 1):
        harvest(store, night)
    export(store, tmp_path / "out", "yolo")
    images, labels = (
        sorted((p.parent.name, p.stem) for p in tmp_path.glob(f"out/{kind}/*/*")) for kind in ("images", "labels")
    )
    assert ([split for split, _ in images], labels) == (["train", "val"], images)
