"""What a bundle must carry, on any system. `sayso` runs it, and returns the bytes it printed."""

import pickle
from importlib.resources import files

import clevercsv

from sayso.core.formats.decoding import decode_text
from sayso.core.formats.tables import read_table
from sayso.core.shell import parse_powershell
from sayso.desktop.evidence.readers.pictures import read_picture
from sayso.system.resources import resource


def carries_its_libraries(sayso):
    """These have compiled parts or data files, which PyInstaller may overlook."""

    def in_the_bundle(function, argument):
        work = pickle.dumps((function, (argument,)))
        result = pickle.loads(sayso("-m", "sayso.desktop.evidence.worker", "120", input=work))
        assert not isinstance(result, Exception), result
        return result

    russian = "Сборка завершилась с ошибкой, потому что сервер не отвечает."
    assert in_the_bundle(decode_text, russian.encode("cp1251")) == russian
    assert in_the_bundle(clevercsv.field_size_limit, 1_000) > 0  # Its compiled parser answers.
    assert in_the_bundle(read_table, "a;b\n1,5;2\n").header == ["a", "b"]
    script = "foreach ($x in 1..2) { ri -r -fo data }"
    assert repr(in_the_bundle(parse_powershell, script)) == repr(parse_powershell(script))
    for name in ("sayso.svg", "sayso.png"):
        in_the_bundle(read_picture, (resource("icons") / name).read_bytes())


def carries_the_agents_scripts(bundle):
    scripts = list((package := files("sayso")).glob("agents/**/*.js"))
    assert scripts
    for script in scripts:
        assert (bundle / "_internal/sayso" / script.relative_to(package)).is_file()
