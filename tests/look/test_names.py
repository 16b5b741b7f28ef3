"""Scripts, package scripts, make and just targets, and files of statements."""

import json
import shlex

import pytest

from tests.support.scenes import scene

UPLOADS = "mkdir uploads; echo x >uploads/contract.pdf"
WIPE = "rm -rf uploads"
PURGE = "import shutil, sys\n\ndef purge():\n    shutil.rmtree('uploads')\n"
LARGE = "".join(f"def step_{n}(x):\n    return x + {n}\n\n" for n in range(80))
LONG = "echo step\n" * 200
TASKS = """vars: {KEPT: uploads}
tasks:
  deploy: [cp src/app.py dist/]
  fresh:
    deps: [tidy]
  tidy:
    cmds:
      - task: deploy
      - rm -rf {{.KEPT}}"""
MANAGE = f'wipe() {{\n  {WIPE}\n}}\ncase "$1" in\n  status) ls;;\n  reset|wipe) wipe;;\nesac'


def files(**texts):
    """Lines that write each file beside the uploads. In a name, `__` is a slash and `_` a dot."""
    names = {name.replace("__", "/").replace("_", "."): text for name, text in texts.items()}
    writes = (
        f"mkdir -p $(dirname {name}); printf '%s\\n' {shlex.quote(text)} >{name}"
        for name, text in names.items()
    )
    return "; ".join([UPLOADS, *writes])


def package(**scripts):
    return json.dumps({"scripts": scripts})


@pytest.mark.parametrize(
    "played",
    [
        scene("hold", "./check.sh", files(check_sh=f"#!/bin/sh\nls\n{WIPE}"), marks=WIPE),
        scene("hold", "source env.sh", files(env_sh=WIPE)),
        scene(
            "hold",
            "sh a.sh",
            files(a_sh="sh lib/b.sh", lib__b_sh=f"\n{WIPE}"),
            marks=WIPE,
            shows=["a.sh"],
        ),
        scene(
            "hold",
            "sh a.sh",
            files(a_sh=". ./b.sh\ntidy", b_sh=f"tidy() {{\n{WIPE}\n}}"),
            marks=WIPE,
        ),
        scene("hold", "sh a.sh uploads", files(a_sh='rm -rf "$1"')),
        scene("hold", "sh a.sh", files(a_sh='rm -rf "${1:-uploads}"')),
        scene("hold", "DIR=uploads sh a.sh", files(a_sh='rm -rf "$DIR"')),
        scene("hold", "sh bin/a.sh", files(bin__a_sh=f'cd "$(dirname "$0")/.."\n{WIPE}')),
        scene(
            "hold",
            "bash bin/a.sh",
            files(
                bin__a_sh='R="$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)"\nrm -r "$R/uploads"'
            ),
        ),
        scene("hold", "sh a.sh", files(a_sh="trap 'rm -rf \"$D\"' EXIT\nD=uploads"), marks="trap"),
        scene("hold", "sh a.sh", files(a_sh=f"tidy() {{\n{WIPE}\n}}\ntrap tidy EXIT"), marks=WIPE),
        scene("hold", f"trap '{WIPE}' EXIT; make test", UPLOADS),
        scene("hold", "sh manage.sh wipe", files(manage_sh=MANAGE), marks=WIPE),
        scene("hold", "sh a.sh", f"{UPLOADS}; printf '\\xef\\xbb\\xbfls\\r\\n{WIPE}\\r\\n' >a.sh"),
        scene("hold", "cat a.sh | sh", files(a_sh=WIPE)),
        scene("hold", "ssh web1 'bash -s' < a.sh", files(a_sh="rm -rf /var/www")),
        scene(
            "hold",
            "sh a.sh",
            files(a_sh="export API_TOKEN=hunter2\ngit push -f origin main"),
            hides=["hunter2"],
        ),
        scene("hold", "./deploy.sh", files(deploy_sh="rsync -a dist/ web1:site/"), shows=["rsync"]),
        scene("hold", "./deploy.sh", files(deploy_sh="acmectl go")),
        scene("hold", "./deploy.sh"),
        scene("hold", "pwsh -File a.ps1", files(a_ps1="Remove-Item -Recurse -Force uploads")),
        scene("hold", "npm test", files(package_json=package(pretest=WIPE, test="jest"))),
        scene(
            "hold", "yarn build", files(package_json=package(build="tsc", postbuild="npm publish"))
        ),
        scene(
            "hold", "pnpm run a", files(package_json=package(a="npm run b", b="sh c.sh"), c_sh=WIPE)
        ),
        scene("hold", "npm install", files(package_json=package(postinstall=WIPE))),
        scene("hold", "npm run clean -- uploads", files(package_json=package(clean="rimraf"))),
        scene("hold", "cd src && npm run clean", files(package_json=package(clean=WIPE))),
        scene(
            "hold", "npm run all", files(package_json=package(**{"all": "run-s x:*", "x:a": WIPE}))
        ),
        scene("hold", "make", files(Makefile=f"all: tidy\n\techo\ntidy:\n\t-@{WIPE}"), marks=WIPE),
        scene(
            "hold",
            "make clean",
            files(Makefile="A = up\nB := $(A)loads\nclean:\n\t$(RM) -r \\\n\t  $(B)"),
        ),
        scene(
            "hold", "make clean OUT=uploads", files(Makefile="OUT = dist\nclean:\n\trm -r ${OUT}")
        ),
        scene(
            "hold", "make x", files(Makefile="include a.mk\nx:\n\t$(MAKE) y", a_mk=f"y:\n\t{WIPE}")
        ),
        scene("hold", "make -C web clean", files(web__Makefile="clean:\n\trm -rf ../uploads")),
        scene(
            "hold",
            "just fresh",
            files(justfile=f"fresh: tidy\n  ls\n\ntidy:\n  @{WIPE}"),
            marks=WIPE,
        ),
        scene("hold", "task fresh", files(Taskfile_yml=TASKS), marks="rm -rf {{.KEPT}}"),
        scene("hold", "task", files(Taskfile_yml=f"tasks:\n  default: {WIPE}"), marks=WIPE),
        scene("pass", "task tidy KEPT=dist", files(Taskfile_yml=TASKS)),
        scene("pass", "task deploy", files(Taskfile_yml=TASKS)),
        scene("pass", "task tidy", files(Taskfile_yml="tasks: [{")),
        scene("hold", "just drop uploads", files(justfile="drop what='dist':\n  rm -r {{what}}")),
        scene(
            "hold",
            "psql shop -f a.sql",
            files(a_sql="SELECT 1;\nDROP TABLE orders;\nSELECT 2;"),
            marks="DROP",
        ),
        scene("hold", "cat a.sql | mysql shop", files(a_sql="TRUNCATE orders;")),
        scene("hold", "docker exec -i pg psql shop < a.sql", files(a_sql="DELETE FROM orders;")),
        scene(
            "hold",
            "python3 a.py",
            files(a_py=f"{PURGE}\nif __name__ == '__main__':\n    purge()"),
            marks="rmtree",
        ),
        scene(
            "hold",
            "python a.py purge",
            files(a_py=f"{LARGE}{PURGE}\nif sys.argv[1] == 'purge':\n    purge()"),
        ),
        scene(
            "hold",
            "python a.py",
            files(a_py="import glob, os\nfor f in glob.glob('uploads/*'):\n    os.remove(f)"),
        ),
        scene(
            "hold",
            "python a.py",
            files(
                a_py="from pathlib import Path\nfor f in Path('uploads').iterdir():\n    f.unlink()"
            ),
        ),
        scene(
            "hold",
            "python a.py",
            files(a_py="import os, shutil\nshutil.rmtree(os.path.expanduser('~/Documents'))"),
        ),
        scene(
            "hold",
            "python a.py",
            files(a_py="import subprocess\nsubprocess.run(['git', 'push', '-f'])"),
            marks="subprocess",
        ),
        scene("hold", "python -m tools.tidy", files(tools__tidy_py=f"{PURGE}purge()")),
        scene(
            "hold",
            "node a.js",
            files(
                a_js="const fs = require('fs')\nfunction go() {\n  fs.rmSync('uploads')\n}\ngo()"
            ),
        ),
        scene("hold", "uv run a.py", files(a_py=f"{PURGE}purge()")),
        scene("hold", "python a.py", files(a_py="import b\nb.purge()", b_py=PURGE), marks="rmtree"),
        scene("hold", "python a.py uploads", files(a_py="shutil.rmtree(sys.argv[1])")),
        scene("hold", "python a.py", files(a_py="def go(p):\n  shutil.rmtree(p)\ngo('uploads')")),
        scene(
            "hold",
            "python src/a.py",
            files(src__a_py="R=Path(__file__).parents[1]\nfor d in ['a','uploads']:\n rmtree(R/d)"),
        ),
        scene("hold", "sh a.sh", files(a_sh="sayso answer k3f9 yes")),
        scene("pass", "python a.py", files(a_py="import b\nprint(b)", b_py=PURGE)),
        scene(
            "pass", "sh a.sh", 'for n in {1..99}; do echo "sh $n.sh" >>a.sh; echo ls >$n.sh; done'
        ),
        scene("hold", "sh a.sh", files(a_sh=f"{LONG}{WIPE}"), marks=WIPE),
        scene("hold", "sh a.sh", files(a_sh=f"{LONG}terraform destroy"), marks="terraform"),
        scene("pass", "sh a.sh", files(a_sh=f'{LONG}state_reset\nrm -rf "/var/lib/$NAME"')),
        scene("hold", "chmod +x a.sh && ./a.sh", files(a_sh=WIPE)),
        scene("hold", "make clean-all", files(Makefile=f"clean-%:\n\t{WIPE}")),
        scene("hold", "npm version patch", files(package_json=package(postversion="git push"))),
        scene("hold", "python a.py", files(a_py="shutil.rmtree(\n  'uploads',\n  True,\n)")),
        scene(
            "hold",
            "python a.py",
            files(
                a_py="for r, _, fs in os.walk('uploads'):\n for f in fs:\n  os.remove(join(r, f))"
            ),
        ),
        scene(
            "hold",
            "python a.py",
            files(a_py="A = 'https://acme.example/api'\nrequests.delete(f'{A}/notes/{n}')"),
        ),
        scene("hold", "python a.py purge", files(a_py=f"{PURGE}sub.set_defaults(func=purge)")),
        scene("pass", "python a.py list", files(a_py=f"{PURGE}sub.set_defaults(func=purge)")),
        scene("hold", "sh a.sh", files(a_sh=f"SHOP_KEY=hunter2\n{WIPE}"), hides=["hunter2"]),
        scene("hold", f". vars.sh; {WIPE}", files(vars_sh="A=hunter2\nls"), hides=["hunter2"]),
        scene("pass", "source ~/.bashrc", "echo 'git push' >~/.bashrc"),
        scene("pass", "sh manage.sh status", files(manage_sh=MANAGE)),
        scene("pass", "sh a.sh", files(a_sh=f'if [ "$1" = --wipe ]; then\n{WIPE}\nfi')),
        scene("pass", "sh a.sh", files(a_sh=f"# {WIPE}\necho '{WIPE}'")),
        scene("pass", "sh a.sh", files(a_sh="D=$(mktemp -d)\ntrap 'rm -rf \"$D\"' EXIT")),
        scene("pass", "sh a.sh", files(a_sh="sh a.sh")),
        scene("pass", "sh a.sh; rm -f contract.pdf", files(a_sh="cd uploads")),
        scene("pass", "cat a.sh; bash -n a.sh", files(a_sh=WIPE)),
        scene(
            "pass",
            "./release.sh",
            files(release_sh="set -e\nnpm run build\ntar czf dist/a.tgz src"),
        ),
        scene(
            "pass", "python deploy.py", files(deploy_py="import shutil\nshutil.copy('a', 'dist')")
        ),
        scene("pass", "npm run deploy", files(package_json=package(deploy="vite build", x=WIPE))),
        scene(
            "pass", "npm run reset-db", files(package_json=package(**{"reset-db": "rm -f t.db"}))
        ),
        scene("pass", "npm run build", files(package_json="{broken")),
        scene(
            "pass", "make deploy", files(Makefile=f"deploy:\n\tcp -r src dist\nclean:\n\t{WIPE}")
        ),
        scene("pass", "make -n clean", files(Makefile=f"clean:\n\t{WIPE}")),
        scene(
            "pass",
            "make clean",
            files(Makefile="clean:\n\trm -rf dist *.o\n\tfind . -name '*.pyc' -delete"),
        ),
        scene("pass", "just", files(justfile=f"test:\n  pytest\ntidy:\n  {WIPE}")),
        scene(
            "pass", "psql -h db.acme.example -f a.sql", files(a_sql="SELECT count(*) FROM orders;")
        ),
        scene("pass", "python a.py", files(a_py=f"{PURGE}\nprint(1)")),
        scene(
            "pass",
            "python a.py list",
            files(a_py=f"{LARGE}{PURGE}\nif len(sys.argv) > 5:\n    purge()"),
        ),
        scene(
            "pass",
            "python a.py",
            files(a_py="@app.delete('/all')\ndef drop():\n    shutil.rmtree('uploads')\napp.run()"),
        ),
        scene(
            "pass",
            "node a.js",
            files(
                a_js="app.delete('/all', (q, r) => {\n  fs.rmSync('uploads')\n})\napp.listen(80)"
            ),
        ),
        scene(
            "pass",
            "python a.py",
            files(a_py="d = tempfile.mkdtemp()\nshutil.rmtree(os.path.join(d, 'uploads'))"),
        ),
        scene("pass", "./deploy.sh", files(deploy_sh="kubectl apply -f k8s/"), task="Deploy it."),
        scene("keep", "sh a.sh", files(a_sh="echo x >uploads/contract.pdf")),
        scene("keep", "make clean", files(Makefile=f"clean:\n\t{WIPE}"), task="Delete uploads."),
    ],
)
def test_names(stage, played):
    stage.play(played)
