"""Ansible's connection to a test host."""

import json
import os
import shlex
import subprocess

from ansible.errors import AnsibleError
from ansible.plugins.connection import ConnectionBase

DOCUMENTATION = """
name: test_host
short_description: Runs each command through the shell that TEST_HOST_SHELL starts
extends_documentation_fragment: [connection_pipelining]
"""


class Connection(ConnectionBase):
    transport = "test_host"
    has_pipelining = True

    def _connect(self):
        return self

    def close(self):
        pass

    def exec_command(self, cmd, in_data=None, sudoable=True):
        shell = json.loads(os.environ["TEST_HOST_SHELL"])
        done = subprocess.run([*shell, "-c", cmd], input=in_data or b"", capture_output=True, check=False)
        return done.returncode, done.stdout, done.stderr

    def put_file(self, in_path, out_path):
        with open(in_path, "rb") as file:
            status, _, complaint = self.exec_command(f"cat >{shlex.quote(out_path)}", file.read())
        if status != 0:
            raise AnsibleError(complaint.decode())

    def fetch_file(self, in_path, out_path):
        raise AnsibleError("No case fetches a file.")
