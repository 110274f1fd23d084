#!/usr/bin/env python3
"""Write a synthetic Datum repository for benchmarks.

    make-estate.py --nodes 50 --resources 50 --out estate

Six layers, most specific first: node, role, site, environment, security
baseline, global baseline. Every node compiles to exactly --resources resources
of type Bench/Item (properties Key and Value). Higher layers override some
baseline resources by name: whole by default, property by property with
--merge deep. Dependencies point only at baseline resources with a lower
number, so each node's graph is complete and acyclic. The same arguments always
give the same bytes.
"""
import argparse
import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

ENVIRONMENTS = ["Dev", "Test", "Prod"]
ROLES = ["Web", "Api", "Database", "Cache", "Worker"]
SITES = ["Oslo", "Lima", "Perth", "Accra"]

DEFINITION = r"""ResolutionPrecedence:
  - Projects\$($Node.ProjectPresence)\$($Node.Project)
  - Roles\$($Node.Role)
  - Sites\$($Node.Site)
  - Environments\$($Node.ProjectPresence)
  - Baselines\Security
  - Baselines\Global

PipelineRunnerSettings:
  ConfigurationVersion: '0.1'
  PipelineRunnerVersion: '1.0'
  DSCResourceVersion: '2.0'

DatumHandlersThrowOnError: true
DatumHandlers:
  Datum.InvokeCommand::InvokeCommand:
    SkipDuringLoad: true

default_lookup_options: MostSpecific

lookup_options:
  parameters: hash
  variables: deep
  variables\Network\DnsServers:
    merge_baseType_array: Unique
  variables\Tags:
    merge_baseType_array: Unique
  resources:
@MERGE@
    merge_options:
      tuple_keys:
        - name
"""

# How a resource overrides the inherited one of the same name.
MERGES = {
    "replace": "    merge_hash_array: UniqueKeyValTuples",
    "deep": "    merge_hash: deep\n    merge_hash_array: DeepTuple",
}

# Property values, cycled over the resources. The runner expands them.
VALUES = [
    "$(variables('NodeLabel'))",
    "$Environment",
    "literal-{n}",
    "https://$(variables('Fqdn'))/item/{n}",
    "$Owner in $SiteName",
    "$(variables('Setting{s}'))",
    "$RoleName-{n}",
]
SETTINGS = 12


def scalar(value: object) -> str:
    if isinstance(value, str):
        return "'" + value.replace("'", "''") + "'"
    return json.dumps(value)


def block(value: dict[str, Any] | list[Any], pad: str = "") -> Iterator[str]:
    """Block-style YAML lines for a non-empty map or list."""
    if isinstance(value, dict):
        for key, item in value.items():
            if isinstance(item, (dict, list)):
                if item:
                    yield f"{pad}{key}:"
                    yield from block(item, pad + "  ")
            else:
                yield f"{pad}{key}: {scalar(item)}"
    else:
        for item in value:
            if isinstance(item, dict):
                first, *rest = block(item, pad + "  ")
                yield f"{pad}- {first.lstrip()}"
                yield from rest
            else:
                yield f"{pad}- {scalar(item)}"


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode())


def layer(path: Path, data: dict[str, Any]) -> None:
    write(path, "\n".join(block(data)) + "\n")


def item_name(n: int) -> str:
    return f"item-{n:05d}"


def resources(numbers: range, label: str, shared: int) -> list[dict[str, Any]]:
    """Full resources. Numbers below `shared` exist on every node."""
    out = []
    for n in numbers:
        resource: dict[str, Any] = {"name": item_name(n), "type": "Bench/Item"}
        limit = min(n, shared)
        if limit and n % 3:
            targets = {(n // 2) % limit}
            if n % 4 == 0:
                targets.add((n * 7 + 1) % limit)
            resource["dependsOn"] = [f"Bench/Item/{item_name(t)}" for t in sorted(targets)]
        resource["properties"] = {
            "Key": f"{label}/{n}",
            "Value": VALUES[n % len(VALUES)].format(n=n, s=n % SETTINGS),
        }
        out.append(resource)
    return out


def overrides(shared: int, offset: int, label: str, merge: str) -> list[dict[str, Any]]:
    """Every tenth baseline resource, restated whole or (deep) as a partial."""
    out = resources(range(offset, shared, 10), label, shared)
    for resource in out:
        resource["properties"]["Value"] = f"{label}-{resource['name']}-$Environment"
        if merge == "deep":
            del resource["type"], resource["properties"]["Key"]
            resource.pop("dependsOn", None)
    return out


def generate(nodes: int, total: int, out: Path, merge: str) -> None:
    # Share of a node's resources per layer; the global baseline takes the rest.
    counts = [total * percent // 100 for percent in (15, 10, 10, 20, 5)]
    counts.insert(0, total - sum(counts))
    starts = [sum(counts[:i]) for i in range(6)]
    base, security, env_own, site_own, role_own, node_own = (
        range(start, start + count) for start, count in zip(starts, counts)
    )
    shared = security.stop

    write(out / "Datum.yml", DEFINITION.replace("@MERGE@", MERGES[merge]))
    layer(out / "Baselines/Global.yml", {
        "parameters": {"RetryCount": {"defaultValue": 3}, "Channel": {"defaultValue": "stable"}},
        "variables": {
            "NodeLabel": "[x={ $Node.Project }=]",
            "Environment": "[x={ $Node.ProjectPresence }=]",
            "RoleName": "[x={ $Node.Role.ToLower() }=]",
            "Fqdn": '[x="$($Node.Project).$($Node.Site).example.test"=]',
            "Owner": "platform",
            "SiteName": "unassigned",
            "Tags": ["managed"],
            "Network": {"DnsServers": ["192.0.2.1", "192.0.2.2"], "Proxy": {"Enabled": False, "Port": 3128}},
            "Logging": {"Level": "info", "Sinks": {"File": {"Enabled": True, "KeepDays": 7}}},
            **{f"Setting{s}": f"global-{s}" for s in range(SETTINGS)},
        },
        "resources": resources(base, "global", shared),
    })
    layer(out / "Baselines/Security.yml", {
        "variables": {
            "Tags": ["hardened"],
            "Tls": {"Minimum": "tls12", "Hsts": {"Enabled": True, "MaxAge": 31536000}},
            "Logging": {"Sinks": {"Audit": {"Enabled": True}}},
        },
        "resources": resources(security, "security", shared),
    })
    for i, env in enumerate(ENVIRONMENTS):
        layer(out / f"Environments/{env}.yml", {
            "parameters": {"RetryCount": {"defaultValue": 1 + 2 * i}},
            "variables": {
                "Tags": [env.lower()],
                "Logging": {"Level": ["debug", "info", "warn"][i], "Sinks": {"File": {"KeepDays": 30 * (i + 1)}}},
                "Setting1": f"{env}-1",
            },
            "resources": resources(env_own, env, shared) + overrides(shared, 1, env, merge),
        })
    for i, site in enumerate(SITES):
        layer(out / f"Sites/{site}.yml", {
            "variables": {
                "SiteName": site,
                "Network": {"DnsServers": [f"198.51.100.{i + 1}"], "Proxy": {"Enabled": i % 2 == 0}},
                "Setting2": f"{site}-2",
            },
            "resources": resources(site_own, site, shared),
        })
    for role in ROLES:
        layer(out / f"Roles/{role}.yml", {
            "variables": {"Owner": f"team-{role.lower()}", "Tags": [role.lower(), "managed"], "Setting3": f"{role}-3"},
            "resources": resources(role_own, role, shared) + overrides(shared, 4, role, merge),
        })
    for i in range(nodes):
        name = f"node{i + 1:04d}"
        layer(out / f"Projects/{ENVIRONMENTS[i % len(ENVIRONMENTS)]}/{name}.yml", {
            "Role": ROLES[i % len(ROLES)],
            "Site": SITES[i % len(SITES)],
            "variables": {"Network": {"Address": f"10.{i // 250 % 256}.{i % 250}.10"}, f"Setting{i % SETTINGS}": name},
            "resources": resources(node_own, name, shared) + overrides(shared, i % shared, name, merge)[:2],
        })


def main() -> None:
    parser = argparse.ArgumentParser(description="Write a synthetic Datum repository for benchmarks.")
    parser.add_argument("--nodes", type=int, required=True, help="number of nodes")
    parser.add_argument("--resources", type=int, required=True, help="resources per compiled node")
    parser.add_argument("--out", type=Path, required=True, help="a new or empty directory")
    parser.add_argument("--merge", choices=sorted(MERGES), default="replace", help="how resources merge by name")
    args = parser.parse_args()
    if args.nodes < 1 or args.resources < 1:
        parser.error("--nodes and --resources must be at least 1")
    if args.out.exists() and (not args.out.is_dir() or any(args.out.iterdir())):
        sys.exit(f"{args.out} is not an empty directory")
    generate(args.nodes, args.resources, args.out, args.merge)


if __name__ == "__main__":
    main()
