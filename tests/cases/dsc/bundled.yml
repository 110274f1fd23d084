# Inputs for resources that come with dsc, or with its test build. None changes the machine.
# Each goes through Test, Set and Get.

Microsoft.DSC.Debug/Echo:
  - { output: hi }
  - { output: { list: [1, 2.50, null, Größe], nested: { a: true } } }
  - { output: { secureString: hidden } }
  - { Output: wrong case }
  - {}
Microsoft/OSInfo: [{}, { family: Plan9 }, { bitness: 64 }]
Microsoft.DSC.Transitional/RunCommandOnSet: [{ executable: no-such-program }]
Test/Delete: [{ _exist: false }, {}]
Test/Exist: [{ _exist: false }, { _exist: true }]
Test/ExitCode: [{ exitCode: 0 }, { exitCode: 8 }, { exitCode: 9 }]
Test/Get: [{ name: two }, { id: 99 }]
Test/InDesiredState:
  - { _inDesiredState: false, valueOne: 1, valueTwo: 2 }
  - { _inDesiredState: true, valueOne: 5, valueTwo: 6 }
Test/Metadata: [{ _metadata: { a: 1 }, name: x }]
Test/Operation: [{}, { operation: get }, { _exist: false }]
Test/RestartRequired:
  - { _restartRequired: [{ system: node1 }] }
  - { _restartRequired: [{ process: { name: app, id: 42 } }] }
Test/SecurityContextCurrent: [{}]
Test/Sleep: [{ seconds: 0 }]
Test/StateAndDiff: [{ valueOne: 1, valueTwo: 2 }, { valueOne: 5, valueTwo: 2 }]
Test/Trace: [{ level: warn }]
Test/Version: [{ version: 2.0.0 }]
Test/WhatIf: [{ executionType: Actual }]
Test/WhatIfArgKind: [{ executionType: Actual }]
Adapted/One: [{ one: '1' }]
