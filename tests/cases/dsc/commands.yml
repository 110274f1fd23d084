# Calls of the resources in tests/fixtures/engines/manifests, in order. `<file>` is a scratch file.
# A step expects `error` (a part of the message), or the given fields of the result.

- { call: Test Probe/File, with: { path: <file>, content: a }, verdict: false, message: 'Differing properties: content, _exist' }
- call: Set Probe/File
  with: { path: <file>, content: a }
  message: 'Changed properties: content, _exist'
  raw:
    beforeState: { path: <file>, _exist: false }
    afterState: { path: <file>, content: a }
    changedProperties: [content, _exist]
- call: Test Probe/File
  with: { path: <file>, content: a }
  raw:
    desiredState: { path: <file>, content: a }
    actualState: { path: <file>, content: a }
    inDesiredState: true
    differingProperties: []
- { call: Get probe/FILE, with: { path: <file> }, raw: { actualState: { path: <file>, content: a } } }
- { call: Set Probe/File, with: { path: <file>, content: reboot }, reboot: true }
- { call: Set Probe/File, with: { path: <file>, _exist: false }, reboot: false, message: 'Changed properties: content, _exist' }
- { call: Test Probe/File, with: { path: <file>, _exist: false }, verdict: true }
- { call: Set Probe/File, with: { path: <file>, Content: a }, error: "the input does not match its schema: Additional properties are not allowed ('Content' was unexpected)" }
- { call: Test Probe/File, with: { path: 7 }, error: "at '/path', 7 is not of type" }

- call: Get Probe/Arguments
  with: { a: 'x "y"' }
  raw:
    actualState:
      arguments: [--input, '{"a":"x \"y\""}', --type, Probe/Arguments, two words]
      stdin: ''
      variables: {}
      besideManifest: true
      traceLevel: warn
- call: Get Probe/Variables
  with: { probeFlag: true, probeList: [a, 1], probeNone: null, probeText: Größe }
  raw:
    actualState:
      arguments: []
      stdin: ''
      variables: { probeFlag: 'true', probeList: 'a,1', probeText: Größe }
      besideManifest: true
      traceLevel: warn
- { call: Get Probe/Variables, with: { probeMap: { a: 1 } }, error: "the property 'probeMap' must be a single value" }
- call: Test Probe/Stdin
  with: { pin: { secureString: '1234' } }
  raw:
    desiredState: { pin: <secureValue> }
    actualState: { arguments: [], stdin: '{"pin":{"secureString":"1234"}}', variables: {}, besideManifest: true, traceLevel: warn }
    inDesiredState: true
    differingProperties: []

- { call: Test Probe/Diff, with: { size: 1 }, verdict: false, message: 'Differing properties: stated' }
- { call: Set Probe/Diff, with: { size: 2 }, message: 'Changed properties: stated' }
- { call: Test Probe/Silent, with: { size: 2 }, verdict: false, message: 'Differing properties: size' }
- { call: Set Probe/Silent, with: { size: 2 }, raw: { beforeState: { size: 1 }, afterState: { size: 1 }, changedProperties: [] } }
- { call: Set Probe/HandlesExist, with: { _exist: false }, message: 'Changed properties: by' }
- { call: Set Probe/Version, with: {}, error: "does not implement 'set'" }
- { call: Get Probe/Version, with: {}, raw: { actualState: { version: 1.10.0 } } }
- { call: Test Probe/Validated, with: { size: 1 }, verdict: true }
- { call: Test Probe/Validated, with: { size: 13 }, error: unlucky }
- { call: Get Probe/Absent, with: {}, error: "the program 'no-such-program' is neither on PATH nor in" }

- { call: Test Probe/Act, with: { stdout: '{"_inDesiredState":true}' }, verdict: true, message: 'Differing properties: stdout' }
- { call: Test Probe/Act, with: { stdout: '{"_inDesiredState":"true"}' }, error: _inDesiredState is not a boolean }
- { call: Test Probe/Act, with: { stdout: "WARNING: old\n{}" }, error: 'The output began: WARNING: old' }
- { call: Test Probe/Act, with: { stdout: '{} {}' }, error: did not print the JSON }
- { call: Test Probe/Act, with: { stdout: '' }, error: did not print the JSON }
- { call: Test Probe/Act, with: { stdout: '[]' }, error: the state that it returned does not match its schema }
- { call: Set Probe/Act, with: { stdout: '{"_restartRequired":[{"service":"sshd"}]}' }, reboot: false }
- call: Get Probe/Act
  with: { exit: 5, stdout: '', stderr: "{\"info\":\"opening\"}\n{\"error\":\"cannot open the store\"}" }
  error: "Get failed for [Probe/Act]: 'probe' exited with 5 (Access denied). cannot open the store"
- { call: Get Probe/Act, with: { exit: 6, stdout: '', stderr: plain }, error: "'probe' exited with 6. plain" }
