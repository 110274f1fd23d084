"""Prints the host's files, accounts, packages and services as one line of JSON.

Each has what twin hosts must agree on, and a stamp that any touch would change.
"""

import grp
import json
import os
import pwd
import stat
import subprocess
import zlib

# The tests write to the first three. The others only have to stay as they are.
SHOWN = ("/srv", "/home", "/root/.ssh")
HASHED = ("/etc", "/var/mail", "/usr/local/bin", "/usr/share/demo")
TABLES = ("/etc/passwd", "/etc/shadow", "/etc/group", "/etc/gshadow", "/etc/subuid", "/etc/subgid")
IGNORED = {"/etc/.pwd.lock", *(table + "-" for table in TABLES)}
SKELETON = {open(file.path, "rb").read(): f"as {file.path}" for file in os.scandir("/etc/skel")}

state = {}


def name_of(lookup, number):
    try:
        return lookup(number)[0]
    except KeyError:
        return number


def content_of(path):
    if path in TABLES:
        return ""
    with open(path, "rb") as file:
        content = file.read()
    # A new home's files differ between releases of Debian.
    if content in SKELETON:
        return SKELETON[content]
    if path.startswith(SHOWN) and len(content) <= 400:
        return repr(content)[1:]
    return f"crc {zlib.crc32(content):08x}"


def add_tree(path):
    if path in IGNORED or not os.path.lexists(path):
        return
    status = os.lstat(path)
    owner = f"{name_of(pwd.getpwuid, status.st_uid)}:{name_of(grp.getgrgid, status.st_gid)}"
    text = f"{stat.filemode(status.st_mode)} {owner}"
    if stat.S_ISLNK(status.st_mode):
        text += f" -> {os.readlink(path)}"
    elif stat.S_ISREG(status.st_mode):
        text += f" {content_of(path)}"
    elif stat.S_ISDIR(status.st_mode):
        for name in os.listdir(path):
            add_tree(os.path.join(path, name))
    state[path] = text.rstrip(), f"{status.st_ino} {status.st_ctime_ns}"


def add_table(path):
    with open(path) as file:
        for line in file:
            name, *fields = line.rstrip("\n").split(":")
            if path == "/etc/shadow":
                fields[1] = "DAY"
            if path in ("/etc/group", "/etc/gshadow"):
                fields[-1] = ",".join(sorted(fields[-1].split(",")))
            state[f"{os.path.basename(path)} {name}"] = ":".join(fields), ""


def output_of(*command):
    return subprocess.run(command, capture_output=True, text=True, check=False).stdout


def add_packages():
    for line in output_of("dpkg-query", "--show", "-f", "${Package} ${Version} ${Status}\n").splitlines():
        name, text = line.split(" ", 1)
        state[f"package {name}"] = text, ""
    if os.path.exists("/var/lib/apt/extended_states"):
        with open("/var/lib/apt/extended_states") as file:
            for entry in file.read().split("\n\n"):
                if "Auto-Installed: 1" in entry:
                    state[f"automatic {entry.split()[1]}"] = "yes", ""


def add_services():
    units = [name for name in os.listdir("/lib/systemd/system") if name.startswith("demo")]
    properties = "--property=ActiveState,UnitFileState,InvocationID"
    for unit in units:
        shown = dict(line.split("=", 1) for line in output_of("systemctl", "show", properties, unit).splitlines())
        state[f"unit {unit}"] = f"{shown['ActiveState']} {shown['UnitFileState']}", shown["InvocationID"]


for tree in SHOWN + HASHED:
    add_tree(tree)
for table in TABLES:
    add_table(table)
add_packages()
add_services()
print(json.dumps(state))
