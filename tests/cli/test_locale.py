"""The commands in a locale that is not UTF-8."""

import json
import sys

import pytest

C_LOCALE = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0", "PYTHONIOENCODING": None}


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere, file names do not follow the locale")
def test_chinese_names_come_through_the_c_locale(hmmstudio, tmp_path):
    (tmp_path / "数据.csv").write_text("活动,天气\n散步,晴\n购物,雨\n散步,晴\n", "utf-8")
    done = hmmstudio(
        "fit", "数据.csv", "--column", "活动", "--labels", "天气", "-o", "模型.hmm.json", **C_LOCALE
    )
    assert "Written to 模型.hmm.json" in done.stdout, done.stderr
    (sequence,) = json.loads((tmp_path / "模型.hmm.json").read_bytes())["sequences"]
    assert (sequence["name"], sequence["states"]) == ("数据", [*"晴雨晴"])

    done = hmmstudio("export", "模型.hmm.json", "--figure", "solution", "-o", "解.md", **C_LOCALE)
    assert done.returncode == 0, done.stderr
    assert "模型" in (tmp_path / "解.md").read_text("utf-8")
    assert hmmstudio("solve", "无.json", **C_LOCALE).stderr.startswith("hmmstudio: 无.json: ")
