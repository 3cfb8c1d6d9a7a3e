import json

import pytest
from PIL import ExifTags, Image
from support import encoded, plain_png, sic, stored

from sic.grounding.datasets.annotated import SPLITS, AnnotatedScreen, Item
from sic.grounding.errors import SicError
from sic.recorder.exports import export, jsonl
from sic.recorder.store.importing import import_file
from sic.recorder.store.records import Capture, known
from sic.recorder.store.tables import Status

BOX = (10, 20, 60, 40)
LABELLED = AnnotatedScreen(source="t", size=(200, 100), scale=1, items=[Item(category="button", box=BOX)])


@pytest.fixture
def full(store):
    for shade in range(60):
        records = [known(f"click {status}", BOX, "button", status) for status in Status]
        absent = known("click nothing", None, None, Status.CORRECTED)
        store.add(Capture(plain_png(shade), "harvest", annotation=LABELLED if shade % 6 else None), [absent, *records])
    return store


def rows_in(folder):
    return {
        split: [json.loads(line) for line in (folder / f"{split}.jsonl").read_text().splitlines()] for split in SPLITS
    }


def test_labelled_sets_load_in_datasets_and_share_no_screenshot(full, tmp_path):
    import datasets

    export(full, tmp_path / "out", "jsonl")
    files = {split: str(tmp_path / f"out/{split}.jsonl") for split in SPLITS}
    loaded = datasets.DatasetDict.from_json(files, cache_dir=str(tmp_path / "cache"))
    images = [set(loaded[split]["image"]) for split in SPLITS]
    assert sum(map(len, images)) == len(set.union(*images)) == 60
    assert set(loaded["train"]["status"]) == {"confirmed", "corrected", "harvested", "imported", "verified"}
    assert loaded["train"][1]["bbox"] == list(BOX)


def test_all_adds_predictions_but_never_rejections_and_splits_are_stable(full, tmp_path):
    export(full, tmp_path / "trusted", "jsonl")
    full.add(Capture(plain_png(99), "server"), [known("click", BOX, None, Status.PREDICTED)])
    assert sic("export", tmp_path / "all", "--format", "jsonl", "--all").returncode == 0
    trusted, everything = rows_in(tmp_path / "trusted"), rows_in(tmp_path / "all")
    assert all([row for row in everything[s] if row["status"] != "predicted"] == trusted[s] for s in SPLITS)
    assert sum(map(len, everything.values())) == sum(map(len, trusted.values())) + 61


def test_coco_loads_in_pycocotools(full, tmp_path):
    from pycocotools.coco import COCO

    assert "Left out 60" in export(full, tmp_path / "out", "coco")
    coco = COCO(tmp_path / "out/instances_train.json")
    image = coco.loadImgs(coco.getImgIds()[0])[0]
    (annotation,) = coco.loadAnns(coco.getAnnIds(image["id"]))
    assert (annotation["bbox"], coco.annToMask(annotation).sum(), len(image["expressions"])) == (
        [10, 20, 50, 20],
        1000,
        5,
    )
    assert (tmp_path / "out/images" / image["file_name"]).is_file()


def test_yolo_loads_in_ultralytics(full, tmp_path):
    from ultralytics.data import YOLODataset
    from ultralytics.utils import YAML

    import sic.grounding.training.detector  # noqa: F401 - turns ultralytics' network use off

    assert "Exported 50 screens. Left out 10" in export(full, tmp_path / "out", "yolo")
    data = YAML.load(tmp_path / "out/data.yaml")
    dataset = YOLODataset(img_path=str(tmp_path / "out" / data["train"]), data=data | {"channels": 3}, augment=False)
    assert data["names"][int(dataset.labels[0]["cls"][0, 0])] == "button"
    assert dataset.labels[0]["bboxes"][0].tolist() == pytest.approx([0.175, 0.3, 0.25, 0.2])


def test_a_failed_export_leaves_nothing(store, tmp_path, monkeypatch):
    store.add(Capture(plain_png(), "server"), [known("click", BOX, None, Status.CONFIRMED)])
    with pytest.raises(SicError, match="sic harvest"):
        export(store, tmp_path / "exports/a", "yolo")
    monkeypatch.setattr(jsonl, "split_for", lambda _: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        export(store, tmp_path / "exports/b", "jsonl")
    assert list((tmp_path / "exports").iterdir()) == []
    with pytest.raises(SicError, match="not empty"):
        export(store, tmp_path, "jsonl")


def line(**changes):
    return json.dumps(
        {"image": "a.png", "instruction": "type ann into Name", "bbox": BOX, "category": "text_field", "other": 1}
        | changes
    )


def test_importing_twice_adds_nothing(store, home, tmp_path):
    (tmp_path / "a.png").write_bytes(plain_png())
    (tmp_path / "set.jsonl").write_text(f"\ufeff{line()}\r\n\r\n{line(instruction='click Gone', bbox=None)}")
    assert [import_file(store, tmp_path / "set.jsonl") for _ in "12"] == [(2, 2), (2, 0)]
    assert [(r.instruction, r.bbox, r.status) for r in stored(home)] == [
        ("type ann into Name", BOX, "imported"),
        ("click Gone", None, "imported"),
    ]


def test_import_then_export_gives_the_same_set(store, tmp_path):
    (tmp_path / "a.png").write_bytes(plain_png())
    lines = [
        line(instruction="enter full screen"),
        line(instruction="enter reader mode", kind="icon"),
        line(instruction="enter reader mode", kind="paraphrase"),
        line(instruction="enter reader mode", kind="icon", bbox=[10, 20, 61.5, 40]),
        line(
            instruction="write a  new email", url="https://mail.test/?q=1", status="draft", tags={"de": ["Größe", None]}
        ),
        line(instruction="click Edit", bbox=None, kind="ambiguous", equals=[BOX, [70, 20, 90, 40]]),
    ]
    (tmp_path / "set.jsonl").write_text("\n".join(lines))
    assert import_file(store, tmp_path / "set.jsonl") == (6, 6)
    export(store, tmp_path / "out", "jsonl")
    ((split, rows),) = ((split, rows) for split, rows in rows_in(tmp_path / "out").items() if rows)
    for given, row in zip(map(json.loads, lines), rows, strict=True):
        assert {key: row[key] for key in given} == given | {"image": row["image"]}
    assert import_file(store, tmp_path / f"out/{split}.jsonl") == (6, 0)


def test_importing_again_leaves_corrections_alone(store, home, tmp_path):
    (tmp_path / "a.png").write_bytes(plain_png())
    (tmp_path / "set.jsonl").write_text(f"{line()}\n{line(instruction='click Gone', bbox=None, kind='absent')}")
    import_file(store, tmp_path / "set.jsonl")
    store.judge(1, Status.REJECTED)
    store.judge(2, Status.CORRECTED, BOX)
    assert import_file(store, tmp_path / "set.jsonl") == (2, 0)
    assert [(r.status, r.extra) for r in stored(home)] == [("rejected", {"other": 1}), ("corrected", {"other": 1})]


@pytest.mark.parametrize("format_", ["JPEG", "PNG", "WEBP"])
def test_boxes_are_on_the_image_as_exif_turns_it(store, tmp_path, format_):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    (tmp_path / "turned").write_bytes(encoded(Image.new("RGB", (100, 400)), format_, exif=exif))
    (tmp_path / "set.jsonl").write_text(line(image="turned", bbox=[300, 20, 380, 40]))
    assert import_file(store, tmp_path / "set.jsonl") == (1, 1)
    assert store.judge(1, Status.CORRECTED, (310, 20, 390, 40)).viewport_width == 400
    with pytest.raises(SicError, match="not on the 400x100 image"):
        store.judge(1, Status.CORRECTED, (20, 300, 40, 380))


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        ("{oops", "JSON"),
        (line(bbox=[60, 20, 10, 40]), "x2 > x1"),
        (line(bbox=[500, 20, 600, 40]), "not on the 200x100 image"),
        (line(instruction=" "), "blank"),
        (line(image="gone.png"), "no image"),
        (line(image="cut.png"), "cut short"),
    ],
)
def test_a_bad_row_is_named_and_nothing_is_imported(store, home, tmp_path, bad, cause):
    for name, data in {"a.png": plain_png(), "b.png": plain_png(1), "cut.png": plain_png()[:90]}.items():
        (tmp_path / name).write_bytes(data)
    (tmp_path / "set.jsonl").write_text(f"{line(image='b.png')}\n{line()}\n{bad}\n")
    with pytest.raises(SicError, match=f"line 3: .*{cause}"):
        import_file(store, tmp_path / "set.jsonl")
    assert stored(home) == []


def test_screenspot_boxes_are_corner_and_size(store, home, tmp_path):
    (tmp_path / "screenspot_imgs").mkdir()
    (tmp_path / "screenspot_imgs/a.png").write_bytes(plain_png())
    entry = {"img_filename": "a.png", "bbox": [10, 20, 50, 20], "instruction": "close", "data_type": "icon"}
    path = tmp_path / "screenspot_web.json"
    path.write_text(f"[\n{json.dumps(entry)},\n{json.dumps(entry | {'bbox': [1]})}\n]")
    with pytest.raises(SicError, match="line 3"):
        import_file(store, path)
    path.write_text(json.dumps([entry], indent=2))
    import_file(store, path)
    assert [(record.bbox, record.category) for record in stored(home)] == [(BOX, "icon")]
    assert stored(home)[0].extra == {"data_type": "icon"}
