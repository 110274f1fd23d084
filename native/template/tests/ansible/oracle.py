"""Renders cases as Ansible's `template` module does. Each line in and out is JSON."""

import json
import os
import pathlib
import sys
import tempfile

from ansible.module_utils.common.text.converters import to_text
from ansible.parsing.dataloader import DataLoader
from ansible.plugins.loader import init_plugin_loader
from ansible.template import Templar, trust_as_template

import roles


def render(case, folder):
    for name, text in case["files"].items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
    loader = DataLoader()
    values = loader.load(case.get("values_in_ansible") or case["values"])
    templar = Templar(loader).copy_with_new_env(
        searchpath=[os.fspath(folder)], available_variables=values
    )
    try:
        result = templar.template(
            trust_as_template(case["template"]),
            escape_backslashes=False,
            overrides={"trim_blocks": True},
        )
    except Exception:
        return None
    return "" if result is None else to_text(result)


init_plugin_loader()
for case in roles.cases(sys.argv[1]) if sys.argv[1:] else map(json.loads, sys.stdin):
    with tempfile.TemporaryDirectory() as scratch:
        print(json.dumps({**case, "text": render(case, pathlib.Path(scratch))}))
