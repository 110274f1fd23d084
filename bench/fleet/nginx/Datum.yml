ResolutionPrecedence:
  - Projects\$($Node.ProjectPresence)\$($Node.Project)
  - Roles\Web
PipelineRunnerSettings: { ConfigurationVersion: '0.5', PipelineRunnerVersion: '2.0' }
