"""Formats that nnviz does not read. Each is known by what it holds, so that a refusal can name it and give advice."""

import re
from collections.abc import Collection

from nnviz.errors import InputError


def _by_pandas(name: str, function: str) -> str:
    return f'It is {name}. Save it as CSV, for example with pandas.{function}(...).to_csv("table.csv", index=False).'


_WORD = "It is a Word or other text document. Copy its table and paste it here, or save the table as CSV."
_SLIDES = "It is a presentation. Copy its table and paste it here, or save the table as CSV."
_UNPACK = "It is {}. Unpack it, and open the table that it holds."

# How each begins. No table of text begins like any of them.
_SIGNATURES = {
    rb"MATLAB \d\.\d MAT-file|Octave-1-[LB]|[\0-\x34]\0\0\0.{8}[\0\x01]\0\0\0[\x02-\x40]\0\0\0[A-Za-z]": (
        'It is a MATLAB file. In MATLAB, save it as CSV with writematrix([X y], "table.csv"), '
        "or in Octave with csvwrite."
    ),
    rb"\x89HDF\r\n|CDF[\x01\x02\x05]": (
        "It is an HDF5 or netCDF file. Read its arrays with h5py or xarray, "
        'and save them as CSV or with numpy.savez("table.npz", X=X, y=y).'
    ),
    rb"PAR1[\0-\x08\x15]": _by_pandas("a Parquet file", "read_parquet"),
    rb"ARROW1\0\0|FEA1.{0,60}\0|\xff{4}..\0\0": _by_pandas("a Feather (Arrow) file", "read_feather"),
    rb"\$FL[23]@\(#\)": "It is an SPSS file. In SPSS or PSPP, save it as CSV.",
    rb"<stata_dta>|[\x66-\x73][\x01\x02]\x01\0": 'It is a Stata file. Save it as CSV with "export delimited".',
    rb"\0{12}\xc2\xea\x81\x60|HEADER RECORD\*{7}LIB": _by_pandas("a SAS file", "read_sas"),
    rb"RD[ABX][23]\n[ABX]\n|X\n\0\0\0[\x02\x03]": (
        'It is an R data file. In R, load it and save it as CSV with write.csv(data, "table.csv", row.names = FALSE).'
    ),
    rb"\x80[\x02-\x05]|\([dl]p\d\n|c[\w.]{1,80}\n\w{1,80}\n[pq][\0\d]": (
        "It is a Python pickle, which nnviz never opens, because a pickle can run any code. "
        "If you trust it, load it in Python and save it as CSV."
    ),
    rb"SQLite format 3\0": "It is an SQLite database. Export one of its tables as CSV.",
    rb"\0\x01\0\0Standard (?:Jet|ACE)": "It is an Access database. Export one of its tables as CSV.",
    rb"\0\0[\x08\x09\x0b-\x0e][\x01-\x04]\0": (
        "It is an IDX file, like those of MNIST, which keep images and labels apart. Choose the built-in MNIST, "
        'or save both as CSV or with numpy.savez("table.npz", X=images, y=labels).'
    ),
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a.{0,800}\0|II\*\0|MM\0\*|BM.{4}\0{4}|RIFF.{4}WEBP|\0\0\0.ftyp(?:hei|avif|mif1)": (
        "It is an image, and so neither text nor a spreadsheet. Save the data itself as CSV."
    ),
    rb"%PDF-\d": "It is a PDF document. Copy its table and paste it here, or save the table as CSV.",
    rb"\{\\rtf": _WORD,
    rb".{257}ustar(?:\0|  \0)": _UNPACK.format("a tar archive"),
    rb"7z\xbc\xaf": _UNPACK.format("a 7z archive"),
    rb"Rar!\x1a\x07": _UNPACK.format("a RAR archive"),
    rb"\x28\xb5\x2f\xfd": _UNPACK.format("compressed with Zstandard"),
    rb"\x1f\x9d": _UNPACK.format("compressed in the old Unix format (.Z)"),
}
# A file that a zip of each format holds.
_MEMBERS = {
    r"workspace\.json": "It is an nnviz workspace. Give it a name that ends in .nnviz, and open it again.",
    r"word/document\d*\.xml": _WORD,
    r"ppt/presentation\.xml": _SLIDES,
    r"(?:.*/)?Index/Document\.iwa": "It is a document of Apple's Numbers or Pages. Export it from there as CSV.",
    r"(?:.*/)?data\.pkl": "It is a PyTorch file, which holds a pickle. Load it in Python, and save the data as CSV.",
}
_OPEN_DOCUMENTS = {b"opendocument.text": _WORD, b"opendocument.presentation": _SLIDES}
_OPENINGS = {
    r"(?i:<!doctype html|<html|<table|<head|<meta)": (
        "It is a web page (HTML). Copy its table and paste it here. "
        "If you meant to download a data file, use the page's link to the raw file."
    ),
    r"(?i:<!doctype|<\?xml|<svg)": "It is an XML file. Save its table as CSV or as a spreadsheet.",
    r'[\[{]\s*[\[{"]': _by_pandas("a JSON file", "read_json"),
    r"(?s:# Created by Octave[^#]*# name: .*\n# name: )": (
        'It holds several variables of Octave or MATLAB. Save them as CSV with csvwrite("table.csv", [X y]).'
    ),
    r"version \S+git-lfs\S+\s+oid ": 'It is a Git LFS pointer, and not the data. Fetch the file with "git lfs pull".',
}
_LIBSVM_ROW = re.compile(r"[-+\d.,eE]+(?:[ \t]+(?:qid|0|[1-9]\d*):[-+\d.eE]+)+\s*(?:#.*)?", re.DOTALL)


def check_bytes(data: bytes) -> None:
    """Refuses the bytes of another format."""
    for signature, refusal in _SIGNATURES.items():
        if re.match(signature, data, re.DOTALL):
            raise InputError(refusal)
    for kind, refusal in _OPEN_DOCUMENTS.items():
        if data.startswith(b"PK\x03\x04") and kind in data[:100]:
            raise InputError(refusal)
    # Word's older files are the same kind of container as Excel's, and list their parts in UTF-16.
    is_old_office = data.startswith(b"\xd0\xcf\x11\xe0")
    if is_old_office and "WordDocument".encode("utf-16-le") in data and "Workbook".encode("utf-16-le") not in data:
        raise InputError(_WORD)


def check_members(names: Collection[str]) -> None:
    """Refuses a zip that is a document of another format."""
    for member, refusal in _MEMBERS.items():
        if any(map(re.compile(member).fullmatch, names)):
            raise InputError(refusal)


def check_text(text: str) -> None:
    """Refuses the text of another format."""
    start = text[:200_000].lstrip()
    for opening, refusal in _OPENINGS.items():
        if re.match(opening, start):
            raise InputError(refusal)
    lines = [line for line in start.splitlines()[:20] if line.strip() and not line.startswith("#")]
    if 2 * sum(bool(_LIBSVM_ROW.fullmatch(line)) for line in lines) > len(lines):
        raise InputError(
            "It is in the sparse format of LIBSVM. Read it with scikit-learn's load_svmlight_file, "
            'and save it as CSV or with numpy.savez("table.npz", X=X.toarray(), y=y).'
        )
