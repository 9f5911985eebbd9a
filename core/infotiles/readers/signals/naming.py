"""What names say of a recording: its folders, and the parts of its file's name."""

import re
from pathlib import PurePosixPath

from ..._support.errors import InputError, listed, warn
from .arrays import SPLIT

LONGEST_PATTERN = 200
FIELD = re.compile(r"\{(\w*)(?::([1-9]\d?))?\}|\*")
# Folders that sort files by their type, and so say nothing of a recording.
TYPE_FOLDERS = {
    *("wav", "wavs", "flac", "audio"),
    *("lab", "labs", "labels", "annotations", "phn", "textgrid", "textgrids", "txt"),
}


def stem_of(path: PurePosixPath) -> str:
    """A file's name without its suffix, or without both of ".csv.gz"."""
    return PurePosixPath(path.stem).stem if path.suffix.lower() == ".gz" else path.stem


def folders_of(path: PurePosixPath) -> tuple[str, ...]:
    return tuple(part for part in path.parts[:-1] if part.lower() not in TYPE_FOLDERS)


def path_facts(path: PurePosixPath) -> dict[str, str]:
    facts = {"file": str(path)}
    if folders := folders_of(path):
        facts["folder"] = folders[-1]
    words = [re.split(r"[-_ .]", stem_of(path))[-1], *folders]
    if split := next((word.lower() for word in words if SPLIT.fullmatch(word.lower())), None):
        facts["split"] = split
    return facts


class Pattern:
    """A template such as "{label}_{speaker}_{take}". Each part ends at the first match of what follows it."""

    def __init__(self, template: str) -> None:
        if not isinstance(template, str) or len(template) > LONGEST_PATTERN:
            raise InputError(f"pattern must be text of at most {LONGEST_PATTERN} characters")
        self._template = template
        pieces = FIELD.split(template.strip().replace("\\", "/"))
        names, widths, literals = pieces[1::3], pieces[2::3], pieces[3::3]
        self.names = [name for name in names if name]
        self._every_name = names
        if (
            not self.names
            or len(set(self.names)) < len(self.names)
            or re.search("[{}]", "".join(pieces[::3]))
        ):
            raise InputError(
                f"pattern must name each part once, in braces, like '{{label}}_{{take}}', not {template!r}"
            )
        expression = re.escape(pieces[0])
        for at, (width, literal) in enumerate(zip(widths, literals, strict=True), 1):
            if at < len(names) and not (width or literal):
                raise InputError(
                    f"two parts touch in {template!r}; give the first a width, as in {{label:2}}"
                )
            part = f"([^/]{{{width}}})" if width else "([^/]+?)"
            # Atomic groups never backtrack, so no template can take long.
            expression += f"(?>{part}{re.escape(literal)}{'$' if at == len(names) else ''})"
        self._expression = re.compile(expression, re.IGNORECASE)
        self._depth = "".join(pieces[::3]).count("/") + 1

    def parts(self, path: PurePosixPath) -> dict[str, str]:
        for form in (path.with_name(stem_of(path)), path):
            if found := self._expression.fullmatch("/".join(form.parts[-self._depth :])):
                return {
                    name: word for name, word in zip(self._every_name, found.groups(), strict=True) if name
                }
        raise InputError(f"{path} does not fit the pattern {self._template!r}")


def labels_from_folders(paths: list[PurePosixPath]) -> list[str] | None:
    folders = [[part for part in folders_of(path) if not SPLIT.fullmatch(part.lower())] for path in paths]
    levels = [words for words in zip(*filter(None, folders), strict=False) if len(set(words)) > 1]
    if not levels:
        return None
    if loose := [path for path, own in zip(paths, folders, strict=True) if not own]:
        raise InputError(f"{listed(loose)} must go in a class's folder, like the other files")
    if len(levels) > 1:
        warn("took the outer folders as the classes; for inner ones, set pattern to '{group}/{label}/*'")
    return list(levels[0])


def labels_from_names(paths: list[PurePosixPath]) -> tuple[list[str], str]:
    """A label for each file, and where it came from: its folder, or else the start of its name."""
    if words := labels_from_folders(paths):
        return words, "one folder per class"
    pieces = [re.split(r"([-_ .]+)", stem_of(path)) for path in paths]
    if len({len(own) for own in pieces}) == 1:
        words = [own[0] for own in pieces]
        if len(pieces[0]) == 1 and all(re.fullmatch(r"\D+\d+", word) for word in words):
            words = [word.rstrip("0123456789") for word in words]
        is_named = len(set(words)) < len(words) or not any(re.search(r"\d", word) for word in words)
        if len(set(words)) > 1 and is_named and all(words):
            example = "".join(
                piece if at % 2 else f"{{part{at // 2 + 1}}}" for at, piece in enumerate(pieces[0])
            )
            warn(
                f"took the start of each name as its label ({words[0]!r} in {paths[0].name}); to change "
                f"that or name a group, set pattern to one like {example.replace('part1}', 'label}')!r}"
            )
            return words, "labelled by the start of their names"
    raise InputError(
        f"found no classes for {listed(paths, 3)}; add label files of the same names (.lab, .phn, .TextGrid, "
        "Audacity's .txt) or a labels.csv, use one folder per class, or set pattern"
    )
