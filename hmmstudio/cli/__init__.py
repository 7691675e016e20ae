"""The `hmmstudio` command."""

import sys
from pathlib import Path
from typing import Annotated, NoReturn

import typer

from hmmstudio.core import HMMError
from hmmstudio.document import examples as built_in
from hmmstudio.document.importing import TokenRule
from hmmstudio.i18n import Message, _

app = typer.Typer(
    add_completion=False,
    context_settings={"help_option_names": ["-h", "--help"]},
    pretty_exceptions_enable=False,
    help=_("See hidden Markov models work. With no command, or with only a document, opens the app."),
)

_DOCUMENT_HELP = _("A .hmm.json file, or example:NAME.")


@app.command("open", help=_("Open the app."))
def open_app(
    document: Annotated[str | None, typer.Argument(metavar="[DOC]", help=_DOCUMENT_HELP)] = None,
) -> None:
    from hmmstudio.gui.launch import launch  # the other commands must run without Qt

    raise typer.Exit(launch(document))


@app.command(help=_("List the built-in examples."))
def examples() -> None:
    width = max(map(len, built_in.EXAMPLES))
    for name, example in built_in.EXAMPLES.items():
        print(f"{name:<{width}}  {example.teaches}")


@app.command(help=_("Print the forward and Viterbi tables, and the answers."))
def solve(
    document: Annotated[str, typer.Argument(metavar="DOC", help=_DOCUMENT_HELP)],
    data: Annotated[
        Path | None, typer.Option(help=_("A FASTA or text file to use as the sequences."))
    ] = None,
    tokens: Annotated[TokenRule | None, typer.Option(help=_("How to split the text into symbols."))] = None,
    encoding: Annotated[str | None, typer.Option(help=_("The data file's encoding, such as gbk."))] = None,
    as_json: Annotated[bool, typer.Option("--json", help=_("Print the answers as JSON."))] = False,
) -> None:
    from hmmstudio.cli.solve import print_solution

    if data is None and (tokens or encoding):
        raise HMMError(Message("--tokens and --encoding say how to read a data file. Give one with --data."))
    print_solution(document, data, tokens, encoding, as_json)


def main() -> None:
    arguments = sys.argv[1:]
    # Anything longer is left to Typer, which can tell a mistyped command from a document.
    is_document = len(arguments) == 1 and not arguments[0].startswith("-")
    if not arguments or (is_document and arguments[0] not in typer.main.get_group(app).commands):
        arguments = ["open", *arguments]
    # A console that lacks α or 红 shows an escape for it, which beats a traceback.
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    try:
        sys.exit(app(arguments, prog_name="hmmstudio", standalone_mode=False))
    except HMMError as error:
        _refuse(str(error))
    except typer.TyperException as error:
        _refuse(error.format_message())


def _refuse(message: str) -> NoReturn:
    print("hmmstudio:", *message.splitlines(), file=sys.stderr)
    sys.exit(2)
