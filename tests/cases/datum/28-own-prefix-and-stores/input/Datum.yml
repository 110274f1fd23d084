ResolutionPrecedence:
  - Projects\$($Node.ProjectPresence)\$($Node.Project)
  - Data\Teams\$($Node.Team)\Overrides
  - Data\Teams\$($Node.Team)
  - Data\Defaults
PipelineRunnerSettings:
  ConfigurationVersion: 0.5
  PipelineRunnerVersion: 1.2.0
DatumStructure:
  - StoreName: Projects
    StoreProvider: Datum::File
    StoreOptions: {Path: ./nodes}
  - StoreName: Data
    StoreProvider: Datum::File
    StoreOptions: {Path: shared/data}
default_lookup_options:
  merge_hash: deep
  merge_baseType_array: Sum
  merge_hash_array: Sum
  merge_options:
    knockout_prefix: 'no_'
    tuple_keys: [name]
lookup_options:
  conditions:
    strategy: MostSpecific
    merge_hash: deep
