import doctest
from pathlib import Path


def test_the_python_api_page_shows_what_happens():
    page = Path(__file__).parents[2] / "docs" / "python-api.md"
    text = page.read_text(encoding="utf-8").replace("```", "")  # A fence would count as expected output.
    examples = doctest.DocTestParser().get_doctest(text, {}, page.name, str(page), 0)
    failed, attempted = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE).run(examples)
    assert attempted
    assert not failed
