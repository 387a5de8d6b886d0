"""How a file's bytes become sheets of cells: encodings, ARFF, Orange, archives, arrays, and other formats."""

import bz2
import gzip
import hashlib
import io
import lzma
import os
import pickle
import sqlite3
import sys
import tarfile
import zipfile
from contextlib import closing

import numpy as np
import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from nnviz.app.opening import opening
from nnviz.data.tables import sheet as limits
from nnviz.data.tables.sheet import Declared
from nnviz.data.tables.workbook import pasted_workbook, read_workbook
from nnviz.errors import InputError

TREES = [["height", "girth", "tree"], ["10.5", "3", "oak"], ["11", "4.25", "ash"], ["9", "2", "oak"]]
CSV = "".join(",".join(row) + "\n" for row in TREES).encode()
ATTRIBUTES = "@relation r\n@attribute height numeric\n@attribute girth REAL\n@attribute tree {oak, ash}\n@data\n"
ARFF = ATTRIBUTES + "10.5,3,oak\n11,4.25,ash\n9,2,oak\n"
ORANGE = "height\tgirth\ttree\nc\tcontinuous\td\n\t\tclass\n10.5\t3\toak\n11\t4.25\tash\n9\t2\toak\n"
COUNTED = "3,2,oak,ash\n10.5,3,0\n11,4.25,1\n9,2,0\n"
X, Y = np.array([[0.1, 2], [3, 4], [5, 6]]), np.array([1, 0, 1])
XY = [["x1", "x2", "y"], ["0.1", "2.0", "1"], ["3.0", "4.0", "0"], ["5.0", "6.0", "1"]]


def zipped(members):
    with zipfile.ZipFile(whole := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return whole.getvalue()


def saved(save, *arrays, **named):
    save(whole := io.BytesIO(), *arrays, **named)
    return whole.getvalue()


def npz(*arrays, **named):
    return saved(np.savez_compressed, *arrays, **named)


def xlsx(rows, change=lambda cells: None):
    workbook = openpyxl.Workbook()
    for row in rows:
        workbook.active.append(row)
    change(workbook.active)
    return saved(workbook.save)


def only(workbook):
    (sheet,) = workbook.sheets.values()
    return sheet


def cells(workbook):
    sheet = only(workbook)
    return list(map(list, zip(*map(sheet.column, range(len(sheet.columns))), strict=True)))


def notes(workbook):
    return " ".join(only(workbook).notes)


@pytest.fixture
def read(tmp_path):
    """The file's name never tells its format."""

    def read(content, encoding="auto"):
        (tmp_path / "a.txt").write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_workbook(tmp_path / "a.txt").read_as(encoding)

    return read


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_unicode_needs_no_setting_and_no_note(read, encoding):
    workbook = read("a,b\n1,✓\n2,✗\n".encode(encoding))
    assert cells(workbook) == [["a", "b"], ["1", "✓"], ["2", "✗"]]
    assert (workbook.encoding, notes(workbook), workbook.other_readings()) == (encoding, "", [])


def test_the_western_code_page_is_read_and_named_however_late_it_shows(read):
    workbook = read(("area,kind\n" + "1,a\n" * 80_000 + "2,jää m² °C\n").encode("cp1252"))
    assert (workbook.encoding, only(workbook).tail[-1]) == ("cp1252", ["2", "jää m² °C"])
    assert "Windows-1252" in notes(workbook)
    assert "data.encoding" in notes(workbook)


@pytest.mark.parametrize(
    ("codec", "words"),
    [("cp1250", "wysokość,dąb"), ("cp1251", "высота,дуб"), ("gbk", "高度,松树"), ("cp932", "高さ,ポ表")],
)
def test_another_code_page_is_offered_and_can_be_chosen(read, codec, words):
    workbook = read(f"{words}\n1,2\n".encode(codec))
    assert "data.encoding" in notes(workbook)
    assert {each: line for each, _, line in workbook.other_readings()}[codec] == words
    chosen = workbook.read_as(codec.upper())
    assert (chosen.encoding, cells(chosen)[0]) == (codec, words.split(","))
    assert workbook.read_as(codec) is chosen
    assert workbook.read_as("auto") is workbook


def test_values_that_differ_only_in_bytes_that_do_not_fit_stay_different(read):
    assert len({row[1] for row in cells(read(b"a,b\n1,\x81\n2,\x8d\n"))}) == 3


@pytest.mark.parametrize("codec", ["iso2022_jp", "shift_jis"])
def test_a_file_is_not_refused_before_its_encoding_is_known(tmp_path, codec):
    # In Shift JIS, the last byte of 表 is a backslash, which would escape the quotation mark.
    (tmp_path / "a").write_bytes((ATTRIBUTES.replace("ash", "'表'") + "1,2,'表'\n").encode(codec))
    workbook = read_workbook(tmp_path / "a")
    assert cells(workbook.read_as(codec))[1] == ["1", "2", "表"]
    with pytest.raises(InputError, match=r"data\.encoding"):
        workbook.read_as("auto")


@pytest.mark.parametrize("content", [CSV, CSV + b"1,2,\xe4\n"])
@pytest.mark.parametrize("encoding", ["klingon", "base64", "rot13", "unicode_escape", "", "a\0", "utf-32"])
def test_a_wrong_encoding_is_refused_by_the_name_of_its_setting(read, content, encoding):
    with pytest.raises(InputError, match=r"data\.encoding"):
        read(content, encoding)


def test_a_refusal_that_waits_for_the_encoding_still_comes(tmp_path):
    (tmp_path / "a").write_bytes(b"\n" * 400 + b"\xe9\n")
    with pytest.raises(InputError, match="only one column"):
        opening(str(tmp_path / "a")).config.data.reading()


@pytest.mark.parametrize("odd", "\v\f\x1c\x1d\x85\u2028\u2029")
def test_only_a_line_feed_or_a_return_ends_a_row(odd):
    assert cells(pasted_workbook(f"a,b\r\n1,x{odd}y\r2,z\n")) == [["a", "b"], ["1", f"x{odd}y"], ["2", "z"]]


def test_plain_text_keeps_no_bytes_and_reads_the_same_in_any_code_page(read):
    workbook = read(CSV)
    assert (workbook.raw, workbook.encoding, workbook.digest) == (b"", "utf-8", hashlib.sha256(CSV).hexdigest())
    assert workbook.read_as("gbk") is workbook


@pytest.mark.parametrize("end", [b"\x1a", b"\0" * 500])
def test_what_old_programs_put_after_the_text_is_dropped(read, end):
    assert cells(read(CSV + end)) == TREES


@pytest.mark.skipif(sys.platform != "linux", reason="Other systems keep names as Unicode.")
def test_a_name_in_latin_1_becomes_unicode(tmp_path):
    (path := tmp_path / os.fsdecode(b"caf\xe9.csv")).write_bytes(CSV)
    assert read_workbook(path).name == "café.csv"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_an_experiment_opens_as_any_editor_saves_it(tmp_path, encoding):
    (tmp_path / "é.csv").write_bytes(CSV)
    (tmp_path / "a.toml").write_bytes('seed = 7\n[data]\nfile = "é.csv"\n'.encode(encoding))
    config = opening(str(tmp_path / "a.toml")).config
    assert (config.seed, config.data.name) == (7, "é.csv")


@pytest.mark.parametrize(
    "rows",
    [
        "10.5,3,oak % checked, twice\n% a remark\n\n11,4.25,ash%it's so\n9,2,'oak' %\n",
        "10.5\t3\t'oak'\n11 4.25 \"ash\"\n 9 ,\t2 , oak\n",
        "10.5,3,oak,\n11,,4.25,ash\n9,2,oak\r\n",
        "{0 10.5, 1 3}\n{0 11,1 4.25,2 'ash'} % sparse\n9,2,oak\n",
    ],
)
def test_arff_rows_read_as_weka_reads_them(rows):
    workbook = pasted_workbook(ATTRIBUTES + rows)
    assert (cells(workbook), notes(workbook)) == (TREES, "")
    assert only(workbook).declared == (Declared("number"), Declared("number"), Declared("category"))


def test_arff_weights_are_noted_and_are_no_column():
    workbook = pasted_workbook(ATTRIBUTES + "10.5,3,oak, {5}\n{0 11, 1 4.25, 2 ash}, {0.5} % half\n9,2,oak\n")
    assert cells(workbook) == TREES
    assert "weights, which are not used" in notes(workbook)


def test_only_a_bare_question_mark_is_a_gap_in_arff():
    workbook = pasted_workbook(ATTRIBUTES.replace("ash", "NA, Na, '?'") + "?,1,NA\n1, ? ,'?'\n1,2,?\n{0 ?, 2 Na}\n")
    gaps = [[cell in only(workbook).missing for cell in row] for row in cells(workbook)[1:]]
    assert gaps == [[True, False, False], [False, True, False], [False, False, True], [True, False, False]]
    assert [row[2] for row in cells(workbook)[1:]] == ["NA", "?", "", "Na"]


WORDS = st.sampled_from(["NA", "?", "3+", "1", "a, b", "% x", "it's", "{5}", "a\\", '"', "@data", "a\nb"]) | st.text(
    st.characters(exclude_categories=["C"]), min_size=1
).filter(lambda word: word == word.strip())


@given(WORDS, st.lists(st.tuples(st.floats(allow_nan=False), WORDS), min_size=1, max_size=4))
def test_quoted_arff_reads_back_exactly(name, rows):
    def quoted(word):
        return "'" + word.replace("\\", "\\\\").replace("'", "\\'").replace("\n", "\\n") + "'"

    values = ",".join(quoted(word) for _, word in rows)
    text = f"@relation r\n@attribute {quoted(name)} numeric\n@attribute {quoted(name + '2')} {{{values}}}\n@data\n"
    workbook = pasted_workbook(text + "".join(f"{number!r},{quoted(word)}\n" for number, word in rows))
    assert cells(workbook) == [[name, name + "2"], *([repr(number), word] for number, word in rows)]


def test_arff_declares_each_type_and_keel_its_output():
    workbook = pasted_workbook(
        "@RELATION r\n@ATTRIBUTE a\tinteger[0, 9]\n@attribute b string % free\n"
        '@attribute c date "yyyy-MM-dd HH:mm"\n@attribute d{0,1}\n@inputs a, b, c\n@outputs d\n@DATA\n'
        '1,red fox,"2020-01-02 03:04",0\n'
    )
    assert only(workbook).declared == (
        Declared("number"),
        Declared("text"),
        Declared("date"),
        Declared("category", "label"),
    )
    assert cells(workbook)[1] == ["1", "red fox", "2020-01-02 03:04", "0"]


def test_an_arff_row_that_was_cut_short_is_skipped_and_named():
    workbook = pasted_workbook(ARFF + "7,1\n?,?,?")
    assert cells(workbook) == TREES
    assert "Row 9 has 2 values" in notes(workbook)
    assert "nothing but gaps are skipped: 1 " in notes(workbook)


@pytest.mark.parametrize(
    "content",
    [
        ORANGE,
        ORANGE.replace("\n", "\r"),
        ORANGE.replace("\n", "\n \n"),
        "Trees of the park\nMeasured by\tus\n\n" + ORANGE,
        ORANGE.replace("\t", ","),
        ORANGE.replace("\td\n", "\toak ash red\\ oak\n").replace("\t\tclass", "unit=m\t\tc"),
        "C#height\tN#girth\tcD#tree\n" + ORANGE.split("\n", 3)[3],
        xlsx(row.split("\t") for row in ORANGE.splitlines()),
    ],
    ids=range(8),
)
def test_oranges_header_declares_and_is_not_data(read, content):
    workbook = read(content)
    assert cells(workbook) == TREES
    assert only(workbook).declared == (Declared("number"), Declared("number"), Declared("category", "label"))


@pytest.mark.parametrize(
    "header", ["a\tb\tc\td\te\tf\n\t\t\t\t\t\nmeta\ti\tweight\tclass\tclass\n", "m#a\ti#b\tw#c\tc#d\tc#e\tf\n"]
)
def test_oranges_flags_give_roles(header):
    workbook = pasted_workbook(header + "1\t2\t3\t4\t5\t6\n" * 3)
    assert [each.role for each in only(workbook).declared] == ["ignored"] * 3 + ["label", "ignored", ""]
    assert cells(workbook)[:2] == [list("abcdef"), list("123456")]
    assert "weights in 'c' are not used" in notes(workbook)


def test_oranges_row_of_flags_may_be_empty():
    workbook = pasted_workbook(ORANGE.replace("class", "") + "~\t1\toak\n")
    assert cells(workbook) == [*TREES, ["?", "1", "oak"]]


@pytest.mark.parametrize(
    "text",
    [
        "cap\tgill\nn\ts\nw\tc\nn\tc\n",
        "from,to\nNew York,San Jose\n\nLa Paz,San Jose\n",
        "time\tkind\ns\t\n\n1\ta\n2\tb\n",
        "Trees of the park\nMeasured in May\n,,class\na,b,\n1,2,3\n4,5,6\n",
        "C#,C#7,D\n1,2,3\n4,5,6\n",
        "years,C#skill\n1,2\n4,5\n",
        "60,2,oak,ash\n61,3,elm,ash\n62,3,elm,oak\n",
    ],
)
def test_data_that_looks_like_a_declaring_header_stays_data(text):
    sheet = only(pasted_workbook(text))
    assert (sheet.declared, len(sheet)) == ((), len(list(filter(None, text.splitlines()))))


def test_a_line_of_counts_names_the_classes():
    workbook = pasted_workbook(COUNTED)
    assert cells(workbook)[:2] == [["feature 1", "feature 2", "class"], ["10.5", "3", "0"]]
    assert only(workbook).declared[-1] == Declared("category", "label", ("oak", "ash"))
    assert only(pasted_workbook("2,2,oak,ash\n1,2,3,0\n4,5,6,1\n")).declared[3].levels == ("oak", "ash")
    assert only(pasted_workbook(COUNTED + "1,2,2\n")).declared[-1].levels == ()


@pytest.mark.parametrize("content", [CSV, ARFF.encode(), ORANGE.encode(), xlsx(TREES)], ids=range(4))
@pytest.mark.parametrize(
    "pack",
    [
        gzip.compress,
        bz2.compress,
        lzma.compress,
        lambda content: zipped({"trees": content}),
        lambda content: zipped({"a/t.gz": gzip.compress(content)}),
        lambda content: zipped(
            {
                "a/": "",
                "a/t.data": content,
                "__MACOSX/a/._t.data": "x",
                "a/t.names": "x",
                "Index": "x",
                "about.txt": "x",
            }
        ),
        lambda content: zipped({"README.txt": "x", ".DS_Store": "x", "t.txt": content}),
    ],
)
def test_a_packed_table_reads_as_it_does_unpacked(read, pack, content):
    workbook = read(packed := pack(content))
    assert (cells(workbook), workbook.digest) == (TREES, hashlib.sha256(packed).hexdigest())


def test_a_zipped_table_is_named_and_can_be_read_in_another_encoding(read):
    workbook = read(zipped({"t.csv": "a,дуб\n1,2\n".encode("cp1251")}), "cp1251")
    assert cells(workbook)[0] == ["a", "дуб"]
    assert "'t.csv'" in notes(workbook)


def test_a_small_file_cannot_unpack_past_the_limit(read):
    part = gzip.compress(bytes(10_000_000))
    with pytest.raises(InputError, match="unpacks to over the limit of 400 MB"):
        read(part * (10 * limits.MAX_BYTES // 10_000_000))


@pytest.mark.parametrize(
    "content",
    [
        npz(X=X, y=Y),
        npz(y=Y[:, None], x=X.astype(np.float32)),
        npz(data=np.asfortranarray(X).astype(">f8"), target=Y.astype(bool), DESCR=np.array(None)),
        npz(X, Y),
        npz(X=X.T, Y=Y[None]),
        npz(features=X, labels=np.eye(2)[Y]),
        npz(x_test=X[2:], y_test=Y[2:], x_train=X[:2], y_train=Y[:2]),
        npz(train_images=X[:1], train_labels=Y[:1], valX=X[1:2], valY=Y[1:2], test_set_x=X[2:], test_set_y=Y[2:]),
    ],
    ids=range(8),
)
def test_arrays_of_features_and_labels_make_a_table(read, content):
    workbook = read(content)
    assert cells(workbook) == XY
    assert [each.role for each in only(workbook).declared] == ["", "", "label"]


def test_images_are_flattened_row_by_row(read):
    workbook = read(npz(x=np.arange(12, dtype=np.uint8).reshape(2, 2, 3, 1), y=np.array(["NA", "é"])))
    assert cells(workbook)[0][2:4] == ["pixel 1,3", "pixel 2,1"]
    assert cells(workbook)[2] == ["6", "7", "8", "9", "10", "11", "é"]
    assert "NA" not in only(workbook).missing


def test_names_that_come_with_arrays_are_used(read):
    workbook = read(npz(data=X, target=Y, feature_names=["a", "b"], target_names=[b"oak", b"ash"]))
    assert (cells(workbook)[0], only(workbook).declared[-1].levels) == (["a", "b", "y"], ("oak", "ash"))


@pytest.mark.parametrize("save", [np.save, np.savez])
def test_one_array_is_the_whole_table(read, save):
    workbook = read(saved(save, X))
    assert (cells(workbook), only(workbook).declared) == ([row[:2] for row in XY[1:]], ())


def test_a_far_cell_with_only_a_format_is_not_data(read):
    def paint(cells):
        cells["AD1048576"].number_format = cells["XFD2"].number_format = "0.00"

    assert cells(read(xlsx(TREES, paint))) == TREES


@pytest.mark.parametrize("extent", [b"A1:XFD1048576", b"A1"])
def test_a_far_value_is_refused_by_its_place(read, extent):
    with zipfile.ZipFile(io.BytesIO(xlsx(TREES, lambda cells: cells.cell(1048576, 16384, 1)))) as workbook:
        parts = {name: workbook.read(name).replace(b"A1:XFD1048576", extent) for name in workbook.namelist()}
    with pytest.raises(InputError, match="column XFD and row 1,048,576"):
        read(zipped(parts))


def tar():
    with tarfile.open(fileobj=(whole := io.BytesIO()), mode="w:gz") as archive:
        archive.addfile(tarfile.TarInfo("t.csv"))
    return whole.getvalue()


def database():
    with closing(sqlite3.connect(":memory:")) as connection:
        connection.execute("create table t (a)")
        return connection.serialize()


REFUSED = [
    (b"MATLAB 5.0 MAT-file, Platform: posix" + bytes(200), "MATLAB.*CSV"),
    (b"# Created by Octave 9\n# name: X\n 1 2\n 3 4\n\n# name: y\n 0\n 1\n", "Octave or MATLAB"),
    (b"+1 1:0.5 3:-2\n-1 2:1e-3\n-1\n+1 1:4 # remark\n", "LIBSVM"),
    (b"\x89HDF\r\n\x1a\n" + bytes(99), "HDF5"),
    (b"PAR1\x15\x04" + bytes(99), "Parquet"),
    (b"ARROW1" + bytes(99), "Feather"),
    (b"$FL2@(#) SPSS DATA FILE" + bytes(99), "SPSS"),
    (b"<stata_dta><header>" + bytes(99), "Stata"),
    (b"\x72\x02\x01" + bytes(99), "Stata"),
    (b"HEADER RECORD*******LIBRARY HEADER RECORD", "SAS"),
    (gzip.compress(b"RDX3\nX\n" + bytes(99)), "R data"),
    *((pickle.dumps({"X": [1]}, protocol), "pickle") for protocol in (0, 2, 5)),
    (database(), "SQLite"),
    (gzip.compress(b"\0\0\x08\x03" + bytes(99)), "IDX"),
    *((saved(Image.new("L", (9, 9)).save, kind), "an image") for kind in ("png", "jpeg", "gif", "bmp", "tiff")),
    (zipped({"word/document.xml": ""}), "Word"),
    (zipped({"Index/Document.iwa": ""}), "Numbers"),
    (zipped({"workspace.json": "{}", "arrays/0.npy": ""}), r"nnviz workspace.*\.nnviz"),
    (b"%PDF-1.7\n", "PDF"),
    ('\n{"a": [1, 2]}'.encode("utf-16"), "JSON"),
    (b"<!DOCTYPE html>\n<p>a,b", "HTML"),
    (tar(), "tar archive"),
    (b"7z\xbc\xaf\x27\x1c", "7z"),
    (b"Rar!\x1a\x07\0", "RAR"),
    (CSV * 20 + b"1,\0,oak\n", "Line 81 has a zero byte"),
    (bytes(range(256)), "neither text nor a spreadsheet"),
    (zipped({"train.csv": CSV, "test.csv": CSV}), "2 tables: 'train.csv', 'test.csv'. Unpack"),
    (zipped({"1.png": "", "2.png": ""}), "no table"),
    (zipped({}), "empty"),
    (gzip.compress(CSV)[:-9], "damaged"),
    (gzip.compress(gzip.compress(gzip.compress(gzip.compress(CSV)))), "archive within archives"),
    (npz(X=X, y=np.array([1, "a", None])), "'y' holds Python objects"),
    (npz(X=X, y=np.arange(5)), "do not match"),
    (npz(a=X, b=X, c=Y), "'a', 'b', 'c'"),
    (npz(x_train=X, x_test=X), "none is known to be the labels"),
    (npz(X=np.zeros((2, 50, 50)), y=Y[:2]), "the limit is 2,000"),
    (saved(np.save, X).replace(b"(3, 2), }" + b" " * 9, b"(3000000000, 2), }"), "damaged"),
    (saved(np.save, Y), "no column of labels"),
    ("@relation r\n@attribute bag relational\n@attribute a real\n@end bag\n@data\n", "'bag' is relational"),
    (ATTRIBUTES, "no rows"),
    (ATTRIBUTES + "1,2\n3,4\n", "Row 6 has 2 values, but 3 attributes"),
    (ATTRIBUTES + "1,2,'oak\n", "Row 6 opens a quotation mark"),
    (ATTRIBUTES + "1,2,oak\n1,2,Oak\n", "Row 7 has 'Oak' for 'tree', which is not among its declared"),
    (ATTRIBUTES + "{3 1}\n", "from 0 to 2"),
]


@pytest.mark.parametrize(("content", "cause"), REFUSED, ids=[cause for _, cause in REFUSED])
def test_what_is_not_read_is_named(read, content, cause):
    with pytest.raises(InputError, match=cause):
        read(content)


@pytest.mark.parametrize("name", ["PAR1", "BM", "MATLAB", "FEA1", "RIFF", "BZh9", "CDF", "X", "7z"])
def test_a_heading_is_not_taken_for_the_mark_of_a_format(read, name):
    assert cells(read(CSV.replace(b"height", name.encode())))[1:] == TREES[1:]
