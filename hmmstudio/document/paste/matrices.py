"""Finding the matrices in pasted text, and which of π, A and B each one is."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from hmmstudio.core.errors import HMMError
from hmmstudio.document.paste.delimited import read_table
from hmmstudio.document.paste.grid import Block, read_cells
from hmmstudio.document.paste.later_changes import refuse_later_changes
from hmmstudio.document.paste.literals import Group, Source
from hmmstudio.document.paste.table_names import NAME_LENGTH, SYMBOLS, table_named
from hmmstudio.i18n import Message

__all__ = ["MAX_CHARACTERS", "Block", "parse_matrices"]

MAX_CHARACTERS = 5_000_000
_MAX_STATEMENTS = 10_000
_SIGN = re.compile(r"(?<![=!<>])=(?!=)|<-|:=|:(?:\*\*)?")
_NUMBER = re.compile(r"(?<![A-Za-z\d_^])(?<![_^]\{)\d|[½⅓⅔¼¾]|\b(?:nan|NaN)\b")
_FRACTIONAL = re.compile(r"[.．。/]\d|\d[%％]|frac|[½⅓⅔¼¾]")
_TITLE = re.compile(
    r"\s*([^\s=＝][^\t\n=＝,|]{0,80})(?:[=＝](?=\s)|(?:[:：]|(?<=matrix)|(?<=ities)|(?<=矩阵|向量)) *(?=\n))",
    re.I,
)
_TRANSPOSE = re.compile(
    r" *(?:\^ *(?:\{ *)?(?:T|t|⊤|\\top|\\intercal|\\prime)(?: *\})?|\.?'|\.T\b|ᵀ|T\b(?! *=))"
)
_LITERAL_ENDING = re.compile(r"(?:[\d\]]\]\)?|matrix\}|array\})[;$]*$")
_R_PRINT = re.compile(r"\[,1\]|\[1\] +\d")
_DIMENSIONS = re.compile(r"_\{[^{}]*\}")
_CALCULATION = re.compile(
    r"[ \t]*(?:[-+*/@^×÷·']|\.[\w*/^]|\\(?:times|cdot|div)|[,;]? *\.?\d)|■|\s*\.[A-Za-z]| *\\\n *[-+*/@.]"
)


def parse_matrices(text: str) -> list[Block]:
    """Read every matrix in the text, or raise an `HMMError` that names the place and the cause."""
    if len(text) > MAX_CHARACTERS:
        raise HMMError(Message("The pasted text is too long: the limit is 5 million characters."))
    text = re.sub(r"\r\n?|[\u2028\u2029]", "\n", re.sub("[\ufeff\u200b]", "", text))
    refuse_later_changes(text)
    if _LITERAL_ENDING.search(text.rstrip()[-20:]) and (blocks := _read_code(Source(text))):
        return blocks
    # Otherwise a table goes first, because its labels may hold anything that has a meaning in code.
    try:
        return [_read_lone_table(text)]
    except HMMError as error:
        table_error = error
    if blocks := _read_code(Source(text)):
        return blocks
    raise table_error


def _read_lone_table(text: str) -> Block:
    title = _TITLE.match(text)
    if title and not _FRACTIONAL.search(title[1]):
        table, body = table_named(title[1]), text[title.end() :].lstrip(" ")
    else:
        table, body = None, text
    block = read_table(body)
    # “π: 0.2 0.8” and “A = …” read as labelled rows too, but are statements.
    for line in body.split("\n"):
        statement = re.match(r"([^\t,|=＝:：]{1,80})(?:[=＝]|(?<!\b[A-Za-z])[:：])", line)
        if statement and table_named(statement[1]):
            raise HMMError(Message("No matrix follows “{name}”.", name=statement[0].strip()))
    return replace(block, table=table)


def _read_code(source: Source) -> list[Block]:
    outline = source.outline(slice(0, len(source.text)), source.groups)
    if outline.count("=") + outline.count(":") > _MAX_STATEMENTS:
        return []
    return list(_named_blocks(source, outline)) or _unnamed_blocks(source, outline)


def _named_blocks(source: Source, outline: str) -> Iterator[Block]:
    statements = list(_statements(source, outline))
    carried = None
    for (_, name, start), (end, _, following) in pairwise([*statements, (len(outline), "", len(outline))]):
        table, carried = table_named(name) or carried, None
        if table is None:
            continue
        try:
            block = _read_value(source, outline, start, max(start, end))
        except HMMError as error:
            raise HMMError(Message("{name}: {cause}", name=SYMBOLS[table], cause=error.message)) from None
        if block is None:
            # A = [a_ij] = [...] and A: np.ndarray = [...] keep their name.
            carried = table if re.fullmatch(r" *[■\w.]+ *=", outline[start:following]) else None
        elif len(statements) == 1 or sum(map(len, block.rows)) > 1 or block.rows == ((1,),):
            yield replace(block, table=table)  # among others, P = 0.13 is a result and not a table


def _statements(source: Source, outline: str) -> Iterator[tuple[int, str, int]]:
    """For each `name =` or `name:`, where it begins, the name, and where its value begins."""
    previous = 0
    for sign in re.finditer(_SIGN.pattern + r"|(?:(?<=[为是])|(?<= is))(?=[ \n]{0,20}■)", outline):
        window = max(previous, sign.start() - NAME_LENGTH)
        line = outline.rfind("\n", window, sign.start()) + 1
        name = source.text[line or window : sign.start()]
        after = outline[sign.end() : sign.end() + NAME_LENGTH].partition("\n")[0].strip(" *")
        if sign[0] in (":", ":**") and after and not after.startswith("■"):
            # With numbers right behind it, a colon usually ends a row label, even one called A.
            is_row_label = (
                len(name.strip()) == 1 and name.isascii() and _NUMBER.match(after) and ";" not in after
            )
            if is_row_label or not table_named(name):
                continue
        if not line:  # on a shared line, the name is the last word
            line = sign.start() - len(re.split(r"[\s,;]", outline[window : sign.start()].rstrip())[-1])
            line -= len(name) - len(name.rstrip())
        yield line, name, sign.end()
        previous = sign.end()


def _read_value(source: Source, outline: str, start: int, end: int) -> Block | None:
    """The matrix after a name, or None if what follows holds no numbers."""
    value = outline[start:end]
    first = start + len(value) - len(value.lstrip())
    index = bisect_left(source.groups, first, key=lambda group: group.start)
    is_group = index < len(source.groups) and source.groups[index].start == first
    if is_group and not _R_PRINT.match(source.text, first):
        run = _run(source, index)
        return _read_run(source, outline, run) if _NUMBER.search(source.text, first, run[-1].end) else None
    paragraphs = re.split(r"\n[ \t]*\n", source.text[start:end].rstrip(" \t\n,，;；。"))
    while paragraphs and not _NUMBER.search(paragraphs[-1]):
        paragraphs.pop()
    first_line = value.partition("\n")[0]
    if not paragraphs or (
        first_line.strip() and not _NUMBER.search(source.text, start, start + len(first_line))
    ):
        return None
    if "■" in first_line and "|" not in first_line:
        raise source.not_plain(start, start + len(first_line))
    return read_table("\n".join(paragraphs).lstrip(" "))


def _unnamed_blocks(source: Source, outline: str) -> list[Block]:
    # Numbers outside the brackets mean that this is a faulty table, or a sum, and not a literal.
    if _NUMBER.search(re.sub(r"= *\d+ *(?=[,;\n]|$)", "", outline)):
        return []
    runs, index = [], 0
    while index < len(source.groups):
        run = _run(source, index)
        index += len(run)
        is_subscript = (
            re.match(r"[A-Za-z_^]", outline[run[0].start - 1 : run[0].start]) and run[0].opener in "[{"
        )
        if not is_subscript and _NUMBER.search(source.text, run[0].start, run[-1].end):
            runs.append(run)
    # Beside probabilities, whole numbers are observations or state names.
    fractional = [
        run for run in runs if _FRACTIONAL.search(source.text, run[0].start, run[-1].end) or run[0].children
    ]
    for run in fractional or runs:
        if re.search(r"[-+*/@×·] *$", outline[max(0, run[0].start - 10) : run[0].start]):
            raise source.not_plain(max(0, run[0].start - 10), run[-1].end)
    return [_read_run(source, outline, run) for run in fractional or runs]


def _run(source: Source, index: int) -> list[Group]:
    """The group at `index`, with any that follow as further rows: [0.5, 0.5], [0.3, 0.7]."""
    run = [source.groups[index]]
    for position in range(index + 1, len(source.groups)):
        last, group = run[-1], source.groups[position]
        alike = (
            group.opener == last.opener and len(group.opener) == 1 and not (group.children or last.children)
        )
        is_item_number = re.fullmatch(r"\([^,\s]*\)", source.shape[group.start : group.end])
        if not alike or is_item_number or source.shape[last.end : group.start].strip(" \t\n,;"):
            break
        run.append(group)
    return run


def _read_run(source: Source, outline: str, run: list[Group]) -> Block:
    block = source.read(run[0]) if len(run) == 1 else read_cells([source.row(group) for group in run])
    end = run[-1].end
    if dimensions := _DIMENSIONS.match(source.shape, end):
        end = dimensions.end()
    if transpose := _TRANSPOSE.match(source.shape, end):
        end = transpose.end()
    if calculation := _CALCULATION.match(outline, end):
        raise source.not_plain(run[0].start, calculation.end() + 10)
    if not transpose or len(block.rows) == 1:  # a vector is one row whichever way it is meant to stand
        return block
    return Block(tuple(zip(*block.rows, strict=True)), None, block.column_labels, block.row_labels)
