"""Small files of signals in every layout, for the tests of both readers."""

import io
import pickle
import struct
import zipfile

import numpy as np
import scipy.io
import soundfile

RATE = 8000
WAVE = (np.arange(RATE) % 1000 - 500) / 2**10
X = np.random.default_rng(0).normal(size=(6, 12)).round(3)
Y = ["a", "b", "c"] * 2


def written(write, *arguments, **options):
    stream = io.BytesIO()
    write(stream, *arguments, **options)
    return stream.getvalue()


def sound(samples=WAVE, rate=RATE, format="WAV"):
    return written(soundfile.write, samples, rate, format=format)


def npy(values):
    return written(np.save, values)


def npz(**variables):
    return written(np.savez_compressed, **variables)


def mat(compress=True, **variables):
    return written(scipy.io.savemat, variables, do_compression=compress)


def zipped(contents, method=zipfile.ZIP_DEFLATED):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", method) as archive:
        for name, content in contents.items():
            archive.writestr(zipfile.ZipInfo(name), content, method)
    return stream.getvalue()


def text(rows, separator=",", top=""):
    return (top + "".join(separator.join(map(str, row)) + "\n" for row in rows)).encode()


def textgrid(short=False):
    tiers = {"words": [(0, 1, 'say ""ab""')], "phones": [(0, 1e-05, ""), (1e-05, 0.5, "a"), (0.5, 1, "b")]}
    fields = [("xmin", 0), ("xmax", 1), ("tiers? <exists>\nsize", 2)]
    for number, (name, intervals) in enumerate(tiers.items(), 1):
        fields += [(f"item [{number}]:\nclass", '"IntervalTier"'), ("name", f'"{name}"'), ("xmin", 0)]
        fields += [("xmax", 1), ("intervals: size", len(intervals))]
        for at, (start, end, word) in enumerate(intervals, 1):
            fields += [(f"intervals [{at}]:\nxmin", start), ("xmax", end), ("text", f'"{word}"')]
    lines = (str(value) if short else f"{name} = {value} " for name, value in fields)
    return 'File type = "ooTextFile"\nObject class = "TextGrid"\n\n' + "\n".join(lines)


ROWS = [[label, *row] for label, row in zip(Y, X, strict=True)]
NAMES = ",".join(f"x{at}" for at in range(12))
TS = "@problemName t\n@classLabel true a b c\n@data\n"
CLASSES = {"cat/1.wav": sound(), "cat/2.WAV": sound(-WAVE), "dög/1.flac": sound(WAVE / 2, format="FLAC")}
TIMIT = {
    "SA1.WAV": sound(format="NIST"),
    "SA1.PHN": b"0 4000 a\n4000 8000 b\n",
    "SA1.WRD": b"0 4500 she\n4000 8000 had\n",
    "SA1.TXT": b"0 8000 She had.\n",
}


TIMED_LAYOUTS = [
    TIMIT,
    {"a.wav": sound(), "a.TextGrid": textgrid().encode("utf-16"), "a.lab": b"say ab"},
    {"a.wav": sound(), "a.TextGrid": textgrid(short=True).encode()},
    {
        "a.wav": sound(),
        "Labels 1.txt": b"0.5\t1.0\tb\n\\\t10.0\t90.0\n0.2\t0.2\tclick\n0.0\t0.5\ta\n1\t1\t\n",
    },
    {"sounds.zip": zipped({"a.wav": sound()}), "a.lab": b"0 0.5 a\n0.5 1 b"},
]


ROW_LAYOUTS = [
    {"t.tsv": text(ROWS, "\t")},
    {"t.csv": text(ROWS, top=f"Class,{NAMES}\n")},
    {"t.csv": text(ROWS, top="label," + ",".join(map(str, range(12))) + "\n")},
    {"t.csv": text(([at, *row[1:], row[0]] for at, row in enumerate(ROWS)), top=f",{NAMES},kind\n")},
    {"t.csv": text(([at, 30 + at, *row] for at, row in enumerate(ROWS)), top=f"id,age,y,{NAMES}\n")},
    {"t.csv": text(ROWS, ";").replace(b".", b",")},
    {"t_TRAIN.tsv": text(ROWS[:3], "\t"), "t_TEST.tsv": text(ROWS[3:], "\t"), "t.txt": b"About t"},
    {"t.ts": (TS + "".join(f"{','.join(map(str, row[1:]))}:{row[0]}\n" for row in ROWS)).encode()},
    {"t.csv": text(ROWS, top=",".join(["y", *NAMES.split(",")[::-1]]) + "\n")},
    {"t.npz": npz(X=X, y=Y)},
    {"t.npz": npz(x_train=X[:3], y_train=Y[:3], x_test=X[3:], y_test=Y[3:])},
    {"X.npy": npy(X), "y.npy": npy(Y)},
    {"t.mat": mat(data=X.T, labels=np.array(Y, object))},
    {"t.mat": mat(signals=np.fromiter(X, object), labels=Y)},
]


def patched(content, marker, offset, replacement):
    at = content.index(marker) + offset
    return content[:at] + replacement + content[at + len(replacement) :]


ZIP, DIRECTORY = zipped({"t.csv": text(ROWS)}), b"PK\x01\x02"
# An empty list of sizes, then a name. Unchecked, text of this shape crashes SciPy.
NO_SHAPE = struct.pack("<4I8s", 5, 0, 1, 8, b"abcdefgh")
REFUSALS = [
    ({}, {}, "found no signals"),
    ({"a.zip": ZIP[:-30]}, {}, "a.zip is truncated"),
    ({"a.zip": patched(ZIP, DIRECTORY, 8, b"\1")}, {}, "a.zip is encrypted"),
    ({"a.zip": patched(ZIP, DIRECTORY, 24, struct.pack("<I", 9))}, {}, "t.csv in a.zip is damaged"),
    ({"a.zip": patched(ZIP, DIRECTORY, 24, struct.pack("<I", 2**31))}, {}, "unpacks to more than"),
    ({"a.zip": zipped({"b.zip": zipped({"c.zip": ZIP})})}, {}, "nested deeper"),
    ({"a.zip": zipped({"t.csv": b"1"}, zipfile.ZIP_BZIP2)}, {}, "unusual compression"),
    ({"t.npz": npz(X=X, y=np.array(Y, object))}, {}, "pickled"),
    ({"t.npy": pickle.dumps(X)}, {}, "not a .npy file"),
    ({"t.npz": npz(X=X, y=Y[:5])}, {}, "y has 5 labels"),
    ({"t.mat": mat(DE=X[0], FE=X[1])}, {}, "'DE', 'FE'; set variable"),
    ({"t.mat": b"MATLAB 7.3 MAT-file"}, {}, "t.mat is empty, truncated"),
    ({"t.mat": patched(mat(False, x=X), b"\t\0\0\0", 0, b"\x77")}, {}, "not a .mat file"),
    ({"a/1.txt": b"1\n2\n3\n", "b/1.txt": b""}, {}, "b/1.txt"),
    ({"a/1.txt": b"1\n2\n3\n", "b/1.txt": b"1\nNaN\n3\n"}, {}, "b/1.txt: sample 2"),
    ({"t.ts": f"{TS}1,?,3:a".encode()}, {}, "row 1: sample 2"),
    ({"t.ts": f"{TS}1,2,3:a\n1,2".encode()}, {}, "line 5 is cut short"),
    ({"t.ts": (TS + "1,2:a\n" * 2000 + "1," * 10**5 + "1:b").encode()}, {}, "row 2001.*nearly all padding"),
    ({"t.csv": text(X)}, {}, "no column of labels"),
    ({"t.csv": text(ROWS)[:-20]}, {}, "t.csv seems truncated"),
    ({"t.csv": text(ROWS).replace(b"0.64", b"0.6A", 1)}, {}, "'0.6A'"),
    ({"t.csv": b"a,1,2,3,4,5\n" * 2000 + b"b" + b",1" * 10**4}, {}, "a row of 10,000 samples"),
    ({"t.mat": patched(mat(False, x="abcd"), b"\5\0\0\0\10", 0, NO_SHAPE)}, {}, "t.mat is"),
    ({"a.wav": sound(), "a.TextGrid": textgrid().encode()[:-30]}, {}, "a.TextGrid is truncated"),
    ({"a.wav": sound(), "a.TextGrid": textgrid().encode()}, {"label": "tones"}, "'words', 'phones'"),
    ({"1.wav": sound(), "2.wav": sound()}, {}, "found no classes"),
    (CLASSES, {"group": "speaker"}, "no column or part 'speaker'"),
    (CLASSES, {"pattern": "{label}_{take}"}, "cat/1.wav does not fit"),
    (CLASSES, {"pattern": "(?P<label>a+)+"}, "in braces"),
    (CLASSES, {"sample_rate": 100}, "set resample"),
    (CLASSES, {"resample": 8e8}, "limit of 250,000,000"),
]
