- name: breadth first, with ties in declaration order
  config: |
    resources:
      - { type: T/A, name: a, properties: {} }
      - { type: T/B, name: b, properties: {}, dependsOn: T/A/a }
      - { type: T/C, name: c, properties: {} }
  records: [OK a, OK c, OK b]

- name: entries are trimmed, blanks dropped, and a lone match may differ in case
  config: |
    resources:
      - { type: T/A, name: a, properties: {}, dependsOn: [' t/b/B ', '', null] }
      - { type: T/B, name: b, properties: {} }
  records: [OK b, OK a]

- name: an exact match wins over one in another case
  config: |
    resources:
      - { type: T/A, name: x, properties: {}, dependsOn: T/A/X }
      - { type: T/A, name: X, properties: {} }
  records: [OK X, OK x]

- name: notify orders the notified resource later
  config: |
    resources:
      - { type: T/A, name: a, properties: {} }
      - { type: T/B, name: b, properties: {}, notify: T/A/a }
  records: [OK b, OK a]

- name: an unknown dependency suggests the nearest
  config: |
    resources:
      - { type: T/Site, name: shop, properties: {} }
      - type: T/B
        name: b
        dependsOn: T/Site/shpo
        properties: {}
  calls: []
  throws: "UnknownDependency node.yml:5 [Sort-DependsOn] Resource [T/B/b] depends on [T/Site/shpo], which is not present in the configuration. Did you mean 'T/Site/shop'?"

- name: a bare name suggests its identity
  config: |
    resources:
      - { type: T/Site, name: shop, properties: {} }
      - { type: T/B, name: b, properties: {}, notify: shop }
  throws: "UnknownNotifyTarget node.yml:3 [Expand-NotifyDependsOn] Resource [T/B/b] notifies [shop], which is not present in the configuration. Did you mean 'T/Site/shop'?"

- name: depending on itself
  config: 'resources: [{ type: T/A, name: a, properties: {}, dependsOn: t/a/A }]'
  throws: 'SelfReference node.yml:1 [Sort-DependsOn] Resource [T/A/a] cannot depend on itself. …'

- name: notifying itself
  config: 'resources: [{ type: T/A, name: a, properties: {}, notify: T/A/a }]'
  throws: 'SelfReference node.yml:1 [Expand-NotifyDependsOn] Resource [T/A/a] cannot notify itself. …'

- name: a cycle through notify
  config: |
    resources:
      - { type: T/A, name: a, properties: {}, dependsOn: T/B/b, notify: T/B/b }
      - { type: T/B, name: b, properties: {} }
  throws: 'CircularDependency node.yml:2 [Sort-DependsOn] Circular dependency detected among resources: T/A/a, T/B/b. One cycle: T/A/a -> T/B/b -> T/A/a. …'

- name: what depends on a failed resource is still tested
  config: &chain |
    resources:
      - { type: T/A, name: a, properties: {} }
      - { type: T/B, name: b, properties: {}, dependsOn: T/A/a }
      - { type: T/C, name: c, properties: {}, dependsOn: T/B/b }
      - { type: T/D, name: d, properties: {} }
  engine: { Test A: throw 'no' }
  records: ['FAIL a: no', OK d, OK b, OK c]
  errors: [TestFailed …]

- name: nothing is set after its dependency has failed, also through one that needs no change
  config: *chain
  mode: Set
  engine: { Test A: $drift, Set A: throw 'no', Test C: $drift, Test D: $drift }
  calls: [Test A, Set A, Get A, Test D, Set D, Get D, Test B, Get B, Test C, Get C]
  records: ['FAIL a: no', OK d, OK b, &held 'SKIP c: Resource skipped because its dependency [T/A/a] failed.']
  log: ['[4/4] SKIP T/C/c (dependency failed)']
  errors: [SetFailed …]

- name: a preview says that a failed dependency would hold a Set back
  config: *chain
  mode: Set
  run: Start-DscRunner @start -WhatIf
  engine: { Test A: throw 'no', Test C: $drift }
  records: ['FAIL a: no', OK d, OK b, *held]
  errors: [TestFailed …]

- name: a failure is passed on by a resource that its condition or its tags leave out
  config: |
    resources:
      - { type: T/A, name: a, properties: {} }
      - { type: T/B, name: b, properties: {}, dependsOn: T/A/a, preCondition: false }
      - { type: T/D, name: d, properties: {}, dependsOn: T/B/b, tags: slow }
      - { type: T/C, name: c, properties: {}, dependsOn: T/D/d, postCondition: result().InDesiredState, retries: 2 }
  run: (Invoke-DscRunner -ConfigurationFile node.yml -Mode Set -SkipTag slow -EngineAction $engine).Configurations.Results.ErrorMessage[-1]
  engine: { Test A: throw 'no', Test C: $drift }
  calls: [Test A, Test C, Get C]
  output: ['Resource skipped because its dependency [T/A/a] failed.']
  errors: [TestFailed …]

- name: no execution script runs after a failed dependency
  config: |
    resources:
      - { type: T/A, name: a, properties: {} }
      - { type: T/C, name: c, properties: {}, dependsOn: T/A/a, postExecutionScript: throw 'ran' }
  mode: Set
  settings: { AllowExecutionScripts: true }
  engine: { Test A: throw 'no' }
  records: ['FAIL a: no', *held]
  errors: [TestFailed …]

- name: a notification waits while another dependency has failed, and is delivered later
  config: |
    resources:
      - { type: T/A, name: a, properties: {} }
      - { type: T/B, name: b, properties: {}, notify: T/C/c }
      - { type: T/C, name: c, properties: {}, dependsOn: T/A/a, refreshOnly: true }
  mode: Set
  run: $null = Start-DscRunner @start; Start-DscRunner @start
  engine: { Test A: "if ($seen.calls.Count -eq 1) { throw 'no' } else { @{ InDesiredState = $true } }", Test B: '@{ InDesiredState = $seen.calls.Count -gt 2 }' }
  calls: [Test A, Test B, Set B, Get B, Test C, Get C, Test A, Get A, Test B, Get B, Test C, Set C, Get C]
  records: [OK a, OK b, OK c]
  errors: [TestFailed …]

- name: OnDependencyFailure Continue sets what depends on a failed resource
  config: *chain
  mode: Set
  settings: { OnDependencyFailure: Continue }
  engine: { Test A: throw 'no', Test C: $drift }
  calls: [Test A, Test D, Get D, Test B, Get B, Test C, Set C, Get C]
  errors: [TestFailed …]

- name: OnDependencyFailure skips transitively and names the cause
  config: *chain
  settings: { OnDependencyFailure: skip }
  engine: { Test A: throw 'no' }
  calls: [Test A, Test D, Get D]
  records:
    - 'FAIL a: no'
    - OK d
    - 'SKIP b: Resource skipped because its dependency [T/A/a] failed.'
    - 'SKIP c: Resource skipped because its dependency [T/A/a] failed.'
  errors: [TestFailed …]

- name: drift in Test mode is no failure to a dependant
  config: *chain
  settings: { OnDependencyFailure: Skip }
  engine: { Test A: $drift }
  records: ['FAIL a: drifted', OK d, OK b, OK c]
