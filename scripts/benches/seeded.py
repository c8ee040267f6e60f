"""Rename, move, split and delete functions of a real program, so that the right answers are known.

The changes are made to the new version of a whole-program pair, in its sources and in its symbol
records alike. The profile is still that of the old version, so the bodies have real edits too.
"""

import difflib
import functools
import json
import random
import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Record = dict[str, Any]

WORDS = ("apply", "build", "collect", "derive", "emit", "fetch", "gather", "handle", "locate", "merge",
         "entry", "frame", "item", "range", "slot", "state", "table", "value", "impl", "fast")
SHARE_CHANGED = 0.2  # Of the profiled functions, and of the others.


@dataclass(eq=False)
class Line:
    text: str


@dataclass(eq=False)
class Definition:
    """A function in the sources, with the records of all its copies and instances."""

    identifier: str
    file: str
    lines: list[Line]
    records: list[Record]

    def names(self) -> list[str]:
        return sorted({record["function"] for record in self.records})


def respell(name: str, old: str, new: str) -> str:
    if not name.startswith("_Z"):
        return new if name == old else name
    return re.sub(rf"(?<!\d){len(old)}{old}", f"{len(new)}{new}", name)


def calls_of(record: Record) -> list[Record]:
    return [call for site in record.get("locations", []) for call in site.get("calls", [])]


def file_of(record: Record) -> str:
    return str(record.get("file", "")).removeprefix("./")


def read_sources(directory: Path) -> dict[str, list[Line]]:
    return {str(path.relative_to(directory)): [*map(Line, path.read_text("latin-1").split("\n"))]
            for path in sorted(directory.rglob("*")) if path.is_file()}


def body_at(lines: list[Line], first: int) -> list[Line]:
    depth = 0
    for last in range(first, len(lines)):
        depth += lines[last].text.count("{") - lines[last].text.count("}")
        if depth <= 0 and "}" in lines[last].text:
            return lines[first:last + 1]
    return []


@functools.cache
def extracted_bodies(program: Path) -> dict[str, set[str]]:
    """Return, for each function, the new helpers into which the real upgrade moved its body.

    The text of such a helper is at least half the same as the old text of its caller, and more so
    than the caller's new text is.
    """
    def read(version: str, symbols: str) -> dict[str, tuple[Record, list[str]]]:
        files = read_sources(program / version)
        records = map(json.loads, (program / symbols).read_text().splitlines())
        return {record["function"]: (record, [word for line in body_at(files[file], record["line"] - 1)
                                              for word in re.findall(r"\w+", line.text)])
                for record in records if (file := file_of(record)) in files and "line" in record}

    def kept(name: str, function: str) -> float:
        return difflib.SequenceMatcher(None, old[name][1], new[function][1], autojunk=False).ratio()

    old, new = read("old", "old.symbols"), read("new", "bitcode")
    return {name: {helper for helper in {call["function"] for call in calls_of(new[name][0])}
                   if helper in new and helper not in old and kept(name, helper) > max(kept(name, name), 0.5)}
            for name in old.keys() & new.keys()}


class Mutant:
    """A changed copy of a program. `successors` has the right answer for each name that is gone."""

    def __init__(self, sources: Path, symbols: Path, profiled: set[str], seed: int) -> None:
        self.successors: dict[str, set[str]] = {}
        self._draw = random.Random(seed)
        self._files = read_sources(sources)
        self._records: list[Record] = [json.loads(line) for line in symbols.read_text().splitlines()]
        self._first_lines = {id(record): self._files[file][record["line"] - 1] for record in self._records
                             if (file := file_of(record)) in self._files and "line" in record}
        self._words = {word for lines in self._files.values() for line in lines
                       for word in re.findall(r"\w+", line.text)}

        definitions = self._definitions()
        self._draw.shuffle(definitions)
        hot = [each for each in definitions if profiled & set(each.names())]
        cold = [each for each in definitions if each not in hot]
        # These give match new names that are no profiled function's successor.
        self._decoys = cold[:max(1, int(SHARE_CHANGED * len(cold)))]
        for decoy in self._decoys:
            self._rename(decoy)
        changes: list[Callable[[Definition], None]] = [self._rename, self._delete, self._move, self._split]
        for index, definition in enumerate(hot[:int(SHARE_CHANGED * len(hot))]):
            changes[index % len(changes)](definition)

    def _definitions(self) -> list[Definition]:
        """Return the functions whose identifier is on their first line, and in no other name."""
        by_line: dict[Line, list[Record]] = defaultdict(list)
        for record in self._records:
            if id(record) in self._first_lines:
                by_line[self._first_lines[id(record)]].append(record)
        names = {each["function"] for record in self._records for each in (record, *calls_of(record))}
        definitions = []
        for line, records in by_line.items():
            file = file_of(records[0])
            body = body_at(self._files[file], records[0]["line"] - 1)
            if body and (found := re.search(r"(\w+) ?\(", line.text)):
                definition = Definition(found[1], file, body, records)
                users = sorted(name for name in names if found[1] in name and respell(name, found[1], "") != name)
                if users == definition.names():
                    definitions.append(definition)
        return definitions

    def _invent(self, old: str) -> str:
        """Return an unused identifier, which half of the time keeps a part of the old one."""
        while True:
            start = old[:self._draw.randint(4, 12)] if self._draw.random() < 0.5 else self._draw.choice(WORDS)
            if (new := f"{start}_{self._draw.choice(WORDS)}") not in self._words:
                self._words.add(new)
                return new

    def _replace(self, old: str, new: str, records: list[Record], lines: list[Line]) -> None:
        for record in records:
            for each in (record, *calls_of(record)):
                if old in each["function"]:
                    each["function"] = respell(each["function"], old, new)
        for line in lines:
            if old in line.text:
                line.text = re.sub(rf"\b{old}\b", new, line.text)

    def _all_lines(self) -> list[Line]:
        return [line for lines in self._files.values() for line in lines]

    def _rename(self, definition: Definition) -> None:
        old, new = definition.identifier, self._invent(definition.identifier)
        self.successors |= {name: {respell(name, old, new)} for name in definition.names()}
        self._replace(old, new, self._records, self._all_lines())
        definition.identifier = new

    def _cut(self, definition: Definition) -> None:
        self._files[definition.file] = [line for line in self._files[definition.file]
                                        if line not in definition.lines]

    def _move(self, definition: Definition) -> None:
        """Rename a function, and move it to the end of any file of its sort."""
        self._rename(definition)
        self._cut(definition)
        suffix = Path(definition.file).suffix
        file = self._draw.choice([file for file in self._files if file.endswith(suffix)])
        self._files[file] += definition.lines

    def _delete(self, definition: Definition) -> None:
        """Delete a function. Its callers call an unrelated new function instead."""
        names, decoy = definition.names(), self._draw.choice(self._decoys)
        self.successors |= {name: set() for name in names}
        self._cut(definition)
        self._records = [record for record in self._records if record["function"] not in names]
        for record in self._records:
            for call in calls_of(record):
                if call["function"] in names:
                    call["function"] = decoy.names()[0]
        self._replace(definition.identifier, decoy.identifier, [], self._all_lines())

    def _split(self, definition: Definition) -> None:
        """Rename a function, and give every second caller a copy of it under another name."""
        originals = definition.names()
        self._rename(definition)
        old, new, names = definition.identifier, self._invent(definition.identifier), definition.names()
        callers = sorted({record["function"] for record in self._records if id(record) in self._first_lines
                          and any(call["function"] in names for call in calls_of(record))} - set(names))
        if len(callers) < 2:
            return
        copies, lines = json.loads(json.dumps(definition.records)), [Line(line.text) for line in definition.lines]
        self._replace(old, new, copies, lines)
        self._files[definition.file] += lines
        self._first_lines |= {id(copy): lines[0] for copy in copies}
        places = self._places()
        for record in self._records:
            if record["function"] in callers[1::2]:
                file, number = places[self._first_lines[id(record)]]
                self._replace(old, new, [record], body_at(self._files[file], number - 1))
        self._records += copies
        for name in originals:
            self.successors[name] |= {respell(successor, old, new) for successor in self.successors[name]}

    def _places(self) -> dict[Line, tuple[str, int]]:
        return {line: (file, number) for file, lines in self._files.items()
                for number, line in enumerate(lines, 1)}

    def write(self, sources: Path, symbols: Path) -> None:
        for file, lines in self._files.items():
            (sources / file).parent.mkdir(parents=True, exist_ok=True)
            (sources / file).write_text("\n".join(line.text for line in lines), "latin-1")
        places = self._places()
        with symbols.open("w") as output:
            for record in self._records:
                if (line := self._first_lines.get(id(record))) in places:
                    record["file"], record["line"] = places[line]
                print(json.dumps(record), file=output)
