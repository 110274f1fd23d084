ResolutionPrecedence:
  - Projects\$($Node.ProjectPresence)\$($Node.Project)
  - '[x={ $Node.Features | ForEach-Object { "Features\$_" } }=]'
  - Sizes\<%= $CurrentNode.Table.($Node.Size) %>
  - '[x={ if ($Node.Cores -ge 8 -and $Node.Project -like "db*") { "Shared/Large" } }=]'
  - Shared\Common
PipelineRunnerSettings:
  ConfigurationVersion: 0.5
  PipelineRunnerVersion: 1.2.0
DatumHandlersThrowOnError: true
DatumHandlers:
  Datum.InvokeCommand::InvokeCommand:
    SkipDuringLoad: true
lookup_options:
  variables: deep
  variables\Ports:
    merge_baseType_array: Unique
  resources:
    merge_hash_array: UniqueKeyValTuples
    merge_options:
      tuple_keys: [name]
