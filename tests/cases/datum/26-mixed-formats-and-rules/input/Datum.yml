ResolutionPrecedence:
  - Projects\$($Node.ProjectPresence)\$($Node.Project)
  - Roles\$($Node.Roles[0])
  - Roles\$($Node.Roles[1])
  - Sites\$($Node.Place.City.ToLower())
  - Baseline
PipelineRunnerSettings:
  ConfigurationVersion: 0.5
  PipelineRunnerVersion: 1.2.0
DatumHandlersThrowOnError: true
DatumHandlers:
  Datum.InvokeCommand::InvokeCommand:
    SkipDuringLoad: true
default_lookup_options: deep
lookup_options:
  parameters: MergeTopKeys
  variables\Log: hash
  variables/Path:
    merge_baseType_array: Add
  variables\Frozen: First
  resources:
    merge_hash: deep
    merge_hash_array: DeepItemMergeByTuples
    merge_options:
      knockout_prefix: '--'
      tuple_keys: [name]
  resources\properties\Bindings:
    merge_hash_array: UniqueKeyValTuples
    merge_options:
      knockout_prefix: '--'
      tuple_keys: [Protocol, Port]
