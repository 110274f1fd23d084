ResolutionPrecedence:
  - Projects\$($Node.ProjectPresence)\$($Node.Project)
  - Web
PipelineRunnerSettings: { ConfigurationVersion: '0.5', PipelineRunnerVersion: '2.0' }
