# yaml-language-server: $schema=../../module/Schemas/datum.schema.json

# The layers of a node, most specific first.
ResolutionPrecedence:
  - Projects\$($Node.ProjectPresence)\$($Node.Project)
  - '[x={ if ($Node.Backup) { "Features\Backup" } }=]'
  - Roles\$($Node.Role)
  - Services\$($Node.Role)
  - Environments\$($Node.ProjectPresence)
  - Baselines\Common

PipelineRunnerSettings:
  ConfigurationVersion: '0.6'
  PipelineRunnerVersion: '2.0'
  Engine: Direct
  Report:
    Reporters: [Html]

DatumHandlersThrowOnError: true
DatumHandlers:
  Datum.InvokeCommand::InvokeCommand:
    SkipDuringLoad: true

default_lookup_options: MostSpecific

lookup_options:
  parameters: hash
  variables: deep
  variables\Network\Dns:
    merge_baseType_array: Unique
  # A higher layer changes a resource by repeating its name and only what differs.
  # Resources of different types stay apart, even with one name.
  resources:
    merge_hash: deep
    merge_hash_array: DeepTuple
    merge_options:
      tuple_keys: [type, name]
      knockout_prefix: --
