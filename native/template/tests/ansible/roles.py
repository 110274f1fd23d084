"""Makes cases of the roles below a folder: each template, with each set of values that the role shows."""

import json
import pathlib
import re
import textwrap

import yaml
from ansible.parsing.dataloader import DataLoader
from ansible.template import Templar, trust_as_template

FACTS = {
    "os_family": "Debian",
    "distribution": "Debian",
    "distribution_version": "12.5",
    "distribution_major_version": "12",
    "distribution_release": "bookworm",
    "architecture": "x86_64",
    "hostname": "web01",
    "fqdn": "web01.example.test",
    "processor_vcpus": 4,
    "processor_count": 2,
    "memtotal_mb": 7900,
    "system": "Linux",
    "fips": False,
    "selinux": {"status": "disabled"},
    "packages": {"systemd": [{"version": "252"}]},
    "mounts": [{"mount": "/"}, {"mount": "/home"}],
}

# What Ansible, or a role's tasks, would have set.
GIVEN = {
    "ansible_managed": "Ansible managed",
    "inventory_hostname": "web01",
    "ansible_facts": FACTS,
    **{f"ansible_{name}": value for name, value in FACTS.items()},
    "ansible_role_name": "role",
    "php_fpm_conf_path": "/etc/php/fpm",
    "php_fpm_daemon": "php-fpm",
    "apache_vhosts_version": "2.4",
    "apache_version": "2.4.62",
    "haproxy_version": "2.6",
    "mysql_cli_version": "8.0.36",
    "sshd_version": "9.2",
    "ssh_version": "9.2",
}


def entries(node):
    """The YAML of each key of a map, spelt as it was written."""
    pairs = node.value if isinstance(node, yaml.MappingNode) else []
    return {
        key.value: yaml.serialize(yaml.MappingNode(node.tag, [(key, value)]), width=10**6)
        for key, value in pairs
        if isinstance(key.value, str) and key.value.isidentifier()
    }


def values_in(text):
    """Those of a map, or the `vars` of a play."""
    try:
        node = yaml.compose(text)
    except yaml.YAMLError:
        return {}
    if isinstance(node, yaml.SequenceNode):
        plays = [play.value for play in node.value if isinstance(play, yaml.MappingNode)]
        node = next((value for play in plays for key, value in play if key.value == "vars"), None)
    return {name: text for name, text in entries(node).items() if "&id0" not in text}


def read(paths):
    return [values_in(path.read_text(encoding="utf-8")) for path in sorted(paths)]


def examples(role):
    """The values of its tests, and of the code in its README."""
    readme = role / "README.md"
    text = readme.read_text(encoding="utf-8") if readme.is_file() else ""
    blocks = re.findall(r"```ya?ml\n(.*?)```|\n\n((?: {4}[^\n]*\n)+)", text, re.DOTALL)
    shown = [values_in(textwrap.dedent("".join(block))) for block in blocks]
    return shown + read(role.glob("molecule/*/converge.yml")) + read(role.glob("tests/*.yml"))


def trusted(value):
    if isinstance(value, dict):
        return {key: trusted(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return [trusted(inner) for inner in value]
    return trust_as_template(value) if isinstance(value, str) else value


def resolved(written):
    """Ansible renders a variable that holds a template, and our variables are unexpanded."""
    given = {name: f"{name}: {json.dumps(value)}\n" for name, value in GIVEN.items()}
    # Tasks commonly copy `__name` to `name`.
    copies = {name[2:]: text[2:] for name, text in written.items() if name.startswith("__")}
    written = given | copies | written
    values = trusted(yaml.load("".join(written.values()), yaml.CSafeLoader))
    templar = Templar(DataLoader(), variables=values)
    for name, text in written.items():
        if "{{" in text or "{%" in text:
            try:
                written[name] = f"{name}: {json.dumps(templar.template(values[name]))}\n"
            except Exception:
                written[name] = ""
    return "".join(written.values()), values


def without_lookups(text):
    """No lookup may run: it could read a file or start a program."""
    return not re.search(r"\b(lookup|query|q)\s*\(", text)


def cases(root):
    for templates in sorted(pathlib.Path(root).glob("**/templates")):
        role = templates.parent
        files = {
            path.relative_to(templates).as_posix(): path.read_text(encoding="utf-8")
            for path in sorted(templates.glob("**/*.j2"))
        }
        files = {name: text for name, text in files.items() if without_lookups(text)}
        base = {}
        for values in read([*role.glob("defaults/main.yml"), *role.glob("vars/main.yml")]):
            base |= values
        systems = read(role.glob("vars/Debian*.yml"))[:1] + read(role.glob("vars/RedHat*.yml"))[:1]
        first = systems[0] if systems else {}
        seen = set()
        for variant in [first, *systems[1:], *(first | it for it in examples(role) if it)]:
            written = {name: it for name, it in (base | variant).items() if without_lookups(it)}
            text, values = resolved(written)
            # Some templates are rendered once for each `item` of a list.
            lists = [it for name, it in values.items() if name.endswith(("_vhosts", "_pools"))]
            lists = [it for it in lists if it and isinstance(it, list)]
            text += "".join(f"item: {json.dumps(it[0])}\n" for it in lists[:1])
            for name, template in files.items():
                if (name, text) not in seen:
                    seen.add((name, text))
                    yield {
                        "name": f"{role.name}/{name}",
                        "template": template,
                        "files": files if re.search("include|import|extends", template) else {},
                        "values": text,
                    }
