"""Feeds each reader damaged input, under a cap on memory and time: `python -m tests.stress.fuzz [COUNT [SEED]]`.

Each must give something that trains, or a plain message.
"""

import bz2
import gzip
import io
import json
import lzma
import random
import re
import resource
import signal
import sys
import tempfile
import traceback
import warnings
import zipfile
from collections import Counter
from pathlib import Path

from nnviz.analysis.document import Document
from nnviz.analysis.view_state import ViewStates
from nnviz.app.opening import opening, pasted
from nnviz.assets import resources
from nnviz.errors import InputError
from nnviz.lessons import staging
from nnviz.lessons.capturing import with_captured
from nnviz.lessons.reading import lesson_text
from nnviz.lessons.schema import Lesson
from tests.data import test_formats as formats
from tests.data.test_tables import FORMS, HEADER, ROWS, save_workbook
from tests.frames import every_request, frame_of
from tests.storage.test_workspace_files import places
from tests.workspaces import FORMATS

MOST_BYTES, MOST_SECONDS = 3 * 2**30, 20
NUMBERS = [
    "0",
    "-1",
    "1",
    "11",
    "513",
    "1e309",
    "-1e30",
    "1e30",
    "1e-320",
    "nan",
    "inf",
    "9" * 21,
    "0.5",
    "0.999999",
    "99999",
]
SCRAPS = [
    *("1,5", "true", "[]", "{}", "[[]]", "auto", "full", "newton", "mnist", "ü", "𝔘", "٣", "²", *"%@#=&.,;\"'\\{}[]()"),
    *("", " ", "\n", "\r", "\t", "\0", "\ufeff", '"""', "[[step]]", "a" * 5000, "[" * 500, *NUMBERS),
]
VALUES = [0, 1, 2, 7, -1, 10**9, 2**63, 0.5, -1e300, None, "", "adam", "newton", [], [0], [[]], {}, True]
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252", "cp1251", "gbk", "shift_jis"]
EXPERIMENT = """seed = 1
[data]
kind = "moons"
points = 40
noise = 0.1
[network]
hidden = [4, 3]
activation = ["relu", { kind = "elu", alpha = 1 }]
features = ["x1", "x1_x2"]
[training]
optimizer = { kind = "adam", beta1 = 0.8 }
schedule = { kind = "step", stages = 2 }
batch_size = 8
dropout = 0.1
"""
REPEAT = """epochs = 3
steps = 7
[[change]]
epoch = 0
step = 1
training = { optimizer = "sgd", batch_size = 2 }
weights = [{ layer = 1, neuron = 2, input = 0, value = 0.5 }]
[[change]]
epoch = 1
drawn = [[0.5, 0.5, 1], [1, 2, -1]]
point = 2
[table]
name = "t.csv"
columns = [
  { name = "x", role = "number" }, { name = "id", role = "unused" }, { name = "c", role = "category", levels = ["p"] },
  { name = "y", role = "label", levels = ["a", "b"] },
]
rows = '''
1,p,a
2,,b
,p,a
4,p,b
'''
"""
LINK = (
    "https://playground.tensorflow.org/#activation=tanh&batchSize=10&dataset=circle&learningRate=0.03&regularization=L1"
    "&regularizationRate=0.1&noise=5&networkShape=4,2&seed=0.1&percTrainData=50&x=true&y=true&problem=classification"
)


def garbled(chance, text):
    """With a few words or numbers replaced, dropped or repeated."""
    parts = re.split(r"([\w.+-]+)", text)
    for _ in range(chance.choice([1, 1, 1, 2, 6])):
        at, numbers = chance.randrange(len(parts)), [n for n, part in enumerate(parts) if part[:1].isdigit()]
        if numbers and chance.random() < 0.6:
            parts[chance.choice(numbers)] = chance.choice(NUMBERS)
            continue

        parts[at] = chance.choice([chance.choice(SCRAPS)] * 3 + [chance.choice(parts), parts[at] * 2])
    return "".join(parts)


def corrupted(chance, data):
    data = bytearray(data)
    for _ in range(chance.choice([1, 3, 20])):
        data[chance.randrange(min(len(data), chance.choice([128, len(data)])))] = chance.randrange(256)
    return bytes(data[: chance.choice([len(data)] * 5 + [chance.randrange(len(data))])])


def rezipped(chance, data):
    """One member changed, so that the zip itself is sound."""
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(new := io.BytesIO(), "w") as archive:
        names = old.namelist()
        victim = chance.choice(names + ["workspace.json"] * len(names) if "workspace.json" in names else names)
        for name in names:
            content = old.read(name)
            if name == victim == "workspace.json":
                node, key = chance.choice(list(places(manifest := json.loads(content))))
                node[key] = chance.choice(VALUES)
                content = json.dumps(manifest)
            elif name == victim and content:
                content = garbled(chance, content.decode()) if name.endswith(".xml") else corrupted(chance, content)
            archive.writestr(name, content)
    return new.getvalue()


def use(found):
    if lesson := found.lesson:
        for step in lesson.steps:
            requests = every_request(ViewStates(**staging.view_of(lesson, step)))
            frame_of(staging.untrained(lesson, step), *requests, fine=False)
        return
    document = found.document()
    for page in {"train", found.view.get("page", "train"), "landscape"}:
        frame_of(document, *every_request(ViewStates(**{**found.view, "page": page})), fine=False)
    for cursor in document.cursors:
        if not cursor.whole.problem.empty:
            cursor.whole.trained(2, 4).at(min(cursor.whole.epoch, 3))


def inputs(chance, folder):
    """For each reader, something that makes its next input and reads it."""

    def from_file(name, content):
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode(errors="replace"))
        return opening(str(folder / name))

    workbooks = []
    for ending in (".xlsx", ".xls", ".ods"):
        save_workbook(folder / f"sound{ending}", {"one": [HEADER, *ROWS]})
        workbooks.append((folder / f"sound{ending}").read_bytes())
    declaring = [formats.ARFF + "{0 1, 2 'ash'}, {2} % sparse\n?,2,oak\n", formats.ORANGE, formats.COUNTED]
    declaring.append("m#name,C#height,cD#tree\nu,1,oak\nv,2,ash\nw,3,oak\n")
    archives = [pack(formats.CSV) for pack in (gzip.compress, bz2.compress, lzma.compress)]
    archives += [formats.zipped({"t.csv": formats.CSV, "README": "x"}), formats.zipped({"t.xlsx": workbooks[0]})]
    x, y = formats.X, formats.Y
    arrays = [
        formats.npz(x_train=x, y_train=y, x_test=x, y_test=y),
        formats.npz(data=x.reshape(3, 1, 2), target=y, target_names=["a", "b"], feature_names=["c", "d"]),
        formats.npz(x, y.astype(str)),
        formats.npz(x),
    ]

    def in_an_encoding():
        text = garbled(chance, chance.choice([*FORMS.values(), *declaring]))
        content = text.encode(chance.choice(ENCODINGS), "replace")
        found = from_file("a.csv", corrupted(chance, content) if content and chance.random() < 0.3 else content)
        found.config.data.file.other_readings()
        return found.adjusted({"data.encoding": chance.choice([*ENCODINGS, "auto", chance.choice(SCRAPS)])})

    lessons = [path.read_text("utf-8") for path in sorted((resources() / "lessons").iterdir())[:-1]]
    captured, _ = with_captured(Lesson("Mine"), Document.of(pasted(REPEAT).run().trained(2)), ViewStates())
    lessons += [lesson_text(captured)] * 6
    saved = [path.read_bytes() for path in sorted(FORMATS.rglob("*.nnviz"))]
    return {
        "tables": lambda: from_file("a.csv", garbled(chance, chance.choice(list(FORMS.values())))),
        "declared tables": lambda: from_file("a.tab", garbled(chance, chance.choice(declaring))),
        "encodings": in_an_encoding,
        "archives": lambda: from_file("a.zip", corrupted(chance, chance.choice(archives))),
        "arrays": lambda: from_file(
            "a.npz", chance.choice([rezipped] * 4 + [corrupted])(chance, chance.choice(arrays))
        ),
        "spreadsheets": lambda: from_file(
            "a.xlsx", (rezipped if (workbook := chance.choice(workbooks))[:2] == b"PK" else corrupted)(chance, workbook)
        ),
        "experiments": lambda: from_file("a.toml", garbled(chance, chance.choice([EXPERIMENT, REPEAT]))),
        "lessons": lambda: from_file("a.toml", garbled(chance, chance.choice(lessons))),
        "workspaces": lambda: from_file(
            "a.nnviz", chance.choice([rezipped] * 4 + [corrupted])(chance, chance.choice(saved))
        ),
        "links": lambda: pasted(garbled(chance, LINK)),
    }


def main(count=2000, seed=0):
    def too_slow(*_):
        raise TimeoutError(f"over {MOST_SECONDS} s")

    resource.setrlimit(resource.RLIMIT_AS, (MOST_BYTES, MOST_BYTES))
    signal.signal(signal.SIGALRM, too_slow)
    warnings.simplefilter("error")
    warnings.filterwarnings("ignore", ".*created on Python 2")  # NumPy, of a damaged header that it can still read

    chance, faults = random.Random(seed), Counter()
    with tempfile.TemporaryDirectory() as folder:
        for name, read in inputs(chance, Path(folder)).items():
            outcomes = Counter()
            for number in range(count):
                chance.seed(f"{seed} {name} {number}")
                signal.alarm(MOST_SECONDS)
                try:
                    use(read())
                    outcomes["results"] += 1
                except InputError:
                    outcomes["messages"] += 1
                except BaseException as error:  # a panic in a library is not an Exception
                    frames = [each for each in traceback.extract_tb(error.__traceback__) if "nnviz" in each.filename]
                    place = (
                        f"{type(error).__name__} in {frames[-1].filename}:{frames[-1].lineno}"
                        if frames
                        else repr(error)
                    )
                    faults[place] += 1
                    if faults[place] == 1:
                        print(f"{name} {number}: {place}: {str(error)[:150]}")
            signal.alarm(0)
            print(name, dict(outcomes), flush=True)
    sys.exit(f"{faults.total()} faults" if faults else 0)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
