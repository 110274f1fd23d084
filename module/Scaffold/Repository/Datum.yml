# yaml-language-server: $schema=.schemas/datum.schema.json

# A node is a file Projects/<environment>/<name>.yml. These are its layers, the most specific first.
ResolutionPrecedence:
  - Projects\$($Node.ProjectPresence)\$($Node.Project)
  - Roles\$($Node.Role)
  - Environments\$($Node.ProjectPresence)
  - Baselines\Common

PipelineRunnerSettings:
  ConfigurationVersion: '0.5'
  PipelineRunnerVersion: '2.0'
  # Calls PowerShell and command resources itself, so nothing else has to be installed.
  Engine: Direct
  # A role or environment without a file is an error, not a node with a layer less.
  RequiredLayers:
    - Roles\$($Node.Role)
    - Environments\$($Node.ProjectPresence)
  # For runs that have a -ReportPath:
  # Report:
  #   Reporters: [Html, JUnit, Summary]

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
