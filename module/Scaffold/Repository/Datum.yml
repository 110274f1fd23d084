# yaml-language-server: $schema=.schemas/datum.schema.json

# A node is a file Projects/<environment>/<name>.yml. These are its layers, the most specific first.
ResolutionPrecedence:
  - Projects\$($Node.ProjectPresence)\$($Node.Project)
  - Roles\$($Node.Role)
  - Environments\$($Node.ProjectPresence)
  - Baselines\Common

PipelineRunnerSettings:
  ConfigurationVersion: '0.6'
  PipelineRunnerVersion: '2.0'
  # Calls PowerShell and command resources itself, so nothing else has to be installed.
  Engine: Direct
  # A role or environment without a file is an error, not a node with a layer less.
  RequiredLayers:
    - Roles\$($Node.Role)
    - Environments\$($Node.ProjectPresence)
  # A page, test results and a Markdown summary, in the folder that a run gets as -ReportPath.
  Report:
    Reporters: [Html, JUnit, Summary]

# Lets a value be computed in the compile, as in '[x={ $Node.Cores * 2 }=]'.
DatumHandlers:
  Datum.InvokeCommand::InvokeCommand:
    SkipDuringLoad: true

default_lookup_options: MostSpecific

lookup_options:
  variables: deep
  # A higher layer changes a resource by repeating its name and only what differs.
  # Resources of different types stay apart, even with one name.
  resources:
    merge_hash: deep
    merge_hash_array: DeepTuple
    merge_options:
      tuple_keys: [type, name]
      knockout_prefix: --
